#if OUTER
#endif
