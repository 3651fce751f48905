/* Each program returns the line of the first check that fails. */
#ifndef CHECK_H
#define CHECK_H

#define CHECK(condition)                                                                           \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return __LINE__;                                                                             \
  } while (0)

#endif
