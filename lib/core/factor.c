#include "core/factor.h"

int64_t clf_smallest_prime(int64_t n)
{
    for (int64_t p = 2; p * p <= n; p++)
        if (n % p == 0)
            return p;
    return n;
}

bool clf_is_smooth(int64_t n, int largest)
{
    for (int p = 2; p <= largest; p++)
        while (n % p == 0)
            n /= p;
    return n == 1;
}

const int clf_odd_parts[ODD_PART_COUNT] = {1, 3, 5, 7, 9, 15, 25};

static int64_t order_of(int64_t number, int64_t prime)
{
    int64_t order = 1;
    for (int64_t power = number; power != 1; power = power * number % prime)
        order++;
    return order;
}

int64_t clf_primitive_root(int64_t prime)
{
    int64_t root = 2;
    while (order_of(root, prime) < prime - 1)
        root++;
    return root;
}

int64_t clf_double_up_to(int64_t length, int64_t least)
{
    while (length < least)
        length *= 2;
    return length;
}

int64_t clf_product(const int *factors, int count)
{
    int64_t product = 1;
    for (int i = 0; i < count; i++)
        product *= factors[i];
    return product;
}
