// A global pointer is moved to zero page and used where it lies.
// run: -t sim6502 -Oz --emit=asm --skip=scratch,inline-small
static const char *cursor;
static const char *volatile start;
static char next(void) { return *cursor++; }
int main(void) {
  cursor = start;
  return next() + next();
}
