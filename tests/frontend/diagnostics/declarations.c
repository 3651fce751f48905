int twice = 1;
int twice = 2; // error: redefinition of 'twice'
int retyped;
long retyped; // error: 'retyped' is declared as 'long', but was 'int'
int visible;
static int visible; // warning: 'visible' is 'static' in only one of its declarations
int __cdecl__ convention(int);
int __fastcall__ convention(int); // error: 'convention' is declared as 'int (int)', but was 'int __cdecl__ (int)'
int __fastcall__ variadic(int, ...); // error: a variadic function cannot be '__fastcall__'
int __cdecl__ object; // error: only a function has a calling convention
short long both; // error: 'short long' is not a type
static extern int classes; // error: a declaration has at most one storage class
register int global; // error: only a local variable can be 'auto' or 'register'
inline int notFunction; // error: only a function can be 'inline'
int negative[-1]; // error: an array cannot have -1 elements
long large[20000]; // error: an array of 20000 elements is larger than 65535 bytes
int returnsArray(void)[2]; // error: a function cannot return 'int [2]'
void voidParameter(int, void); // error: a parameter cannot be 'void'
struct never undefined; // error: 'undefined' is of type 'struct never', whose size is not known
_Static_assert(sizeof(int) == 4, "a wide int"); // error: static assertion failed: a wide int

struct members {
  int same, same; // error: redefinition of 'same'
  struct members itself; // error: a member cannot be 'struct members', whose size is not known
  int open[]; // error: an array without a size must end a struct
  int wide : 17; // error: this bit-field's width must be from 1 to 16
  float real : 2; // error: a bit-field must be an integer, not 'float'
};
union members other; // error: 'members' is another kind of tag: 'struct members'
struct members { int again; }; // error: redefinition of 'members'
enum { tooBig = 0x100000000 }; // error: with 'tooBig', the enumerators do not fit in 32 bits

struct pair { int first, second; };
struct pair many = {1, 2, 3}; // error: too many values for 'struct pair'
struct pair named = {.frist = 1}; // error: 'struct pair' has no member 'frist'; did you mean 'first'?
int outside[2] = {[2] = 1}; // error: 'int [2]' has no element 2
char text[2] = "abc"; // error: a string of 3 characters does not fit in 'char [2]'
int bare[2] = 1; // error: 'int [2]' needs a list in braces
int scalar = {1, 2}; // error: 'int' takes a single value
int computed = twice + 1; // error: a static object's initialiser must be a constant

int body(int length) {
  int length; // error: redefinition of 'length'
  int varying[length]; // error: variable-length arrays are not supported
  extern int given = 1; // error: this declaration of 'given' cannot have an initialiser
  static int *address = &length; // error: a static object's initialiser must be a constant
  return 0;
}
int body(int again) { return again; } // error: redefinition of 'body'
void bounded(int n, int a[n]), stepped(int n, int a[n++]); // error: variable-length arrays are not supported
int listed(a); // error: only a definition can list parameters without their types
struct open { int count, items[]; };
struct open several[2]; // warning: 'struct open' has a flexible array member, so nothing can follow it
int old(a) int a, b; { return a; } // error: 'b' is not in the list of parameters
int promised(long);
int promised(a) int a; { return a; } // error: the parameters of 'promised' do not match
extern struct { int a; } unlike;
struct { int b; } unlike; // error: 'unlike' is declared as
uint8_t byte; // error: unknown type name 'uint8_t'; did you forget '#include <stdint.h>'?
