#include "guest.h"

int main(int count, char **arguments)
{
    return guest_main(count, arguments);
}
