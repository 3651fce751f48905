/* After each syntax error the parser carries on, and says nothing of what it skipped. */
int first // error: expected ';' after 'first'
int second;
void prototype(void) // error: expected ';' after ')'
int third;

unsinged misspelt; // error: unknown type name 'unsinged'; did you mean 'unsigned'?
struct point { int x, y; };
point origin; // error: unknown type name 'point'; did you mean 'struct point'?
Missing *pointer; // error: unknown type name 'Missing'
int table[] = {1, 2 3, 4}; // error: expected ',' or '}' before '3'
enum { red, green blue }; // error: expected ',' or '}' before 'blue'
struct broken { int a b; int c; } broken; // error: expected
typedef int count;

int statements(int a) {
  int lost = ; // error: expected an expression before ';'
  a = 1 // error: expected ';' after '1'
  a = (a + 2; // error: expected ')' before ';'
  if (a 1) { // error: expected ')' before '1'
    a = 3;
  } else {
    a = 4;
  }
  for (a = 0 a < 3; ++a) // error: expected ';' before 'a'
    a += 2;
  a = count; // error: expected an expression, but 'count' is a type
  a = a @ 2; // error: stray '@' in the program
  a = 4;
  else a = 5; // error: expected a statement before 'else'
  return first + second + third + lost + misspelt + table[0] + broken.c + blue + unknown; // error: 'unknown' is not declared
}

_Complex float complex; // error: complex numbers are not supported
static char _Alignas(_Alignof(long)) aligned[4]; // error: alignments are not supported
int chosen = _Generic(1, int: 2, default: 3) + 1; // error: generic selections are not supported
_Atomic int atomic; // error: atomics are not supported
_Thread_local int local; // error: threads are not supported
int octal = 09; // error: '09' is not a valid integer constant
int suffix = 1lul; // error: '1lul' is not a valid integer constant
int huge = 0x10000000000000000; // error: this constant does not fit in 64 bits
float exponent = 1e+; // error: '1e+' is not a valid floating constant
char escape = '\q'; // error: '\q' is not a valid escape sequence
char wide = '\x100'; // error: an escape sequence here does not fit in a byte

int pasted = 1 − 2; // error: stray '−' in the program; it is not ASCII

char *open = "text; // error: this quote is not closed on its line
int closed;

struct unended { int x; } // error: expected ';' after '}'
int following;

void labelled(void) {
  done: } // error: a label needs a statement after it: put ';' before '}'

void unfinished(void) {
  second = 1; // error: the file ends where '}' is expected
