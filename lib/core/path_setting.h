/* Environment variables that name a file or folder. */
#ifndef CLFFTW_CORE_PATH_SETTING_H
#define CLFFTW_CORE_PATH_SETTING_H

/* The value, without the white space around it and with a leading "~/" expanded. Release it with
 * free. NULL if it is blank, or if the process has privileges that its user lacks. */
char *clf_path_setting(const char *name);

#endif
