// run: --passes=unreachable,promote,clean-up,mark-private,rotate-counting,clean-up,bound-subscripts,narrow,clean-up --print=loops
// Each function holds one kind of loop that can be counted or bounded.
unsigned char seen;

void wrapping_stride(void) {
  unsigned char i;
  for (i = 1; i != 0; i += 7) seen = i;
}

void quadratic(void) {
  int i, square = 0;
  for (i = 1; square < 1000; i += 2) seen = square += i;
}

void pointers(char* from, char* end) {
  while (from != end) seen = *from++;
}

void two_exits(unsigned n) {
  unsigned i;
  for (i = 0; i < n; ++i) {
    if (i == 40) break;
    seen = i;
  }
}

void constant_string(void) {
  const char* text = "seventeen letters";
  while (*text) seen = *text++;
}

void shifts(unsigned char bits) {
  while (bits) seen = bits >>= 1;
}

void tab_stop(unsigned char column) {
  do seen = ' ';
  while (++column % 8 != 0);
}

// The bound may be the greatest int, but then the walk would leave its object.
void inclusive(char* row, int last) {
  int i;
  for (i = 0; i <= last; ++i) row[i] = 0;
}

// Nothing keeps this one from going round for ever.
void inclusive_without_walk(int last) {
  int i;
  for (i = 0; i <= last; ++i) seen = i;
}

void byte_subscript(int n) {
  unsigned char small[100] = {1};
  int i;
  for (i = 0; i < n; ++i) seen = small[i] += small[i + 1];
}

void crossing(char* left, char* right) {
  for (; left < right; ++left, --right) *left = *right;
}

void within_member(void) {
  struct { unsigned char bytes[40], rest[60]; } buffer = {{0}};
  int i = 0;
  buffer.bytes[seen] = 1;
  while (buffer.bytes[i] != 1) seen = ++i;
}
