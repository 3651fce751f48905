unsigned char a, b, bytes[4], *bytePointer;
signed char small, *signedPointer;
const unsigned char *constPointer;
int number, *intPointer;
long wide;
struct { char tail[1]; } *stretched;

void arithmetic(void) {
  wide = 320 * 200; // warning: 64000 overflows the 16-bit 'int' and becomes -1536
  wide = 320L * 200;
  number = 1 << 15;
  wide = number << 16; // warning: a shift by 16 is out of range for the 16-bit 'int'
  a = 256; // warning: 256 does not fit in 'unsigned char' and becomes 0
  a = ~0x80;
  number /= 0; // warning: division by zero
}

void comparisons(void) {
  number = a < 256; // warning: this comparison is always true: the 'unsigned char' holds only 0 to 255
  number = small == 0x80; // warning: this comparison is always false
  number = 0 <= a; // warning: this comparison is always true
  number = a < 255;
  number = a - b < 16; // warning: this is signed, as in ISO C, but the installed cc65 promotes
  wide = a - b; // warning: this is signed, as in ISO C
  number = (unsigned)(a - b) < 16;
  number = (int)a - (int)b < 16;
  number = a + b < 16;
#pragma warn(const-comparison, push, off)
  number = a < 256;
#pragma warn(const-comparison, pop)
}

void pointers(void) {
  bytes[4] = 0; // warning: index 4 is outside an array of 4 elements
  a = bytes[-1]; // warning: index -1 is outside
  bytePointer = &bytes[4];
  a = stretched->tail[3];
  bytePointer = intPointer; // warning: converting 'int *' to 'unsigned char *' in an assignment mixes incompatible pointers
  bytePointer = signedPointer; // warning: converting 'signed char *' to 'unsigned char *' in an assignment changes the sign
  bytePointer = constPointer; // warning: converting 'const unsigned char *' to 'unsigned char *' in an assignment discards qualifiers
  bytePointer = 0x400; // warning: converting 'int' to 'unsigned char *' in an assignment needs a cast
  bytePointer = "plain char is unsigned";
}

int flow(int given) {
  int never, sometimes, filled;
  int idle; // warning: 'idle' is never used
  int excused __attribute__((unused)), also __attribute((unused));
  intPointer = &filled;
  if (given)
    sometimes = 1;
  if (given)
    return never + sometimes + filled; // warning: 'never' is read before it is given a value
} // warning: 'flow' can end without returning a value

int unwritten(int given) {
  struct { int x, y; } point, copy;
  struct { unsigned mode : 3; } flags;
  int early, total, row[2], carried, ignored;
  (void)ignored;
  flags.mode = 1;
  copy.x = point.y; // warning: 'point' is read before it is given a value
  if (given)
    return early; // warning: 'early' is read before it is given a value
  early = row[given]; // warning: 'row' is read before it is given a value
  for (; number < 9; ++number) {
    total += early; // warning: 'total' is read before it is given a value
    if (number > 0)
      copy.y = carried;
    carried = number;
  }
  return copy.x + flags.mode;
}

int deadArms(void) {
  return (sizeof(int) > 2 ? 1 << 20 : 1) + (1 ? 0 : 1 / 0 + bytes[999]) +
         (1 ? 1 << 20 : 0) + // warning: a shift by 20 is out of range
         (number ? 0 : 1 / 0); // warning: division by zero
}

int delays(void) {
  int i;
  for (i = 0; i < 100; ++i) // warning: this empty loop is kept as a delay
    ;
  for (i = 0; bytes[i]; ++i)
    ;
  for (i = 0; i * i < number; ++i)
    ;
  return i;
}

static void forgotten(void) {} // warning: 'forgotten' is defined but never used
struct { signed int delta : 4; } step; // warning: this bit-field is signed, as in ISO C
#pragma charmap(0x7A, 1)
#pragma charmap(0x70, 1) // warning: the installed cc65 would apply this to strings earlier
struct empty {}; // warning: 'struct empty' has no members
static untyped; // warning: no type is given, so it is 'int'

int printf(const char *format, ...);

void formats(void) {
  printf("%d", wide); // warning: '%d' takes the 2-byte 'int', but this is the 4-byte 'long'
  printf("%d%% %04lx", a, number); // warning: '%04lx' takes the 4-byte 'long', but this is the 2-byte 'int'
  printf("%f", wide); // warning: '%f' takes the 4-byte 'double', but this is the 4-byte 'long'
  printf("%*s", "text"); // warning: '%*s' has no argument
  printf("%x %c %lld %.*f %y %ld %", intPointer, a, 1LL, 2, 1.5f);
}

int scanf(const char *format, ...);

void scanned(unsigned char *byte, char (*word)[8]) {
  scanf("%d", byte); // warning: '%d' takes a pointer to the 2-byte 'int', but this is 'unsigned char *'
  scanf("%d", number); // warning: '%d' takes a pointer to the 2-byte 'int', but this is 'int'
  scanf("%f", &wide); // warning: '%f' takes a pointer to the 4-byte 'double', but this is 'long *'
  scanf("%*d %hhu %7[^]%d] %ln %c", byte, word, &wide, byte);
}

int *slips(int *given) {
  struct { int values[2]; } local;
  static int kept;
  a == 1; // warning: the result of this comparison is not used
  if (a)
    return &local.values[1]; // warning: this returns the address of the local 'local'
  return b ? &kept : &given[1];
}
