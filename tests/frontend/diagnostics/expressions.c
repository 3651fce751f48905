struct point { int x, y; unsigned flag : 1; } point, *pointer;
struct opaque *opaque;
const int limit = 3;
int counter, array[2];
void takesOne(int);
int __cdecl__ pushed(int);
int (*fast)(int);

void expressions(void) {
  register int kept;
  conuter = 1; // error: 'conuter' is not declared; did you mean 'counter'?
  conuter = conuter + point;
  undeclared(); // error: 'undeclared' is not declared
  limit = 4; // error: cannot assign to a constant of type 'const int'
  array = 0; // error: cannot assign to an object of type 'int [2]'
  counter + 1 = 2; // error: cannot assign to this: it is not an object
  counter = point; // error: converting 'struct point' to 'int' in an assignment is not possible
  counter = point + 1; // error: '+' cannot be applied to 'struct point' and 'int'
  counter = 1.5 % 2; // error: '%' cannot be applied to 'double' and 'int'
  counter = ~pointer; // error: '~' cannot be applied to 'struct point *'
  counter = *counter; // error: '*' needs a pointer, not 'int'
  counter = counter[1]; // error: only an array or a pointer takes a subscript
  counter = array[1.0]; // error: a subscript must be an integer
  counter = pointer.x; // error: 'struct point *' is not a struct or a union; did you mean '->'?
  counter = point->x; // error: 'struct point' is not a pointer; did you mean '.'?
  counter = opaque->x; // error: 'struct opaque' is incomplete
  counter = (int)point; // error: cannot cast 'struct point' to 'int'
  counter = sizeof point.flag; // error: a bit-field has no size in bytes
  counter = sizeof(struct opaque); // error: the size of 'struct opaque' is not known
  counter = counter ? point : 1; // error: the two results, 'struct point' and 'int', do not match
  counter = takesOne(1); // error: converting 'void' to 'int'
  ++opaque; // error: arithmetic on a pointer to 'struct opaque'
  &point.flag; // error: a bit-field has no address
  &kept; // warning: the register variable 'kept' has no address
  &1; // error: a value that is not an object has no address
  takesOne(); // error: too few arguments: the function takes 1, not 0
  takesOne(1, 2); // error: too many arguments: the function takes 1, not 2
  counter(); // error: 'int' is not a function
  fast = pushed; // error: converting 'int __cdecl__ (*)(int)' to 'int (*)(int)' in an assignment changes the calling convention
}

void statements(void) {
  break; // error: 'break' is not inside a loop or a switch
  continue; // error: 'continue' is not inside a loop
  case 1:; // error: 'case' is not inside a switch
  if (point) {} // error: a condition must be a number or a pointer
  switch (pointer) {} // error: a switch needs an integer
  switch (counter) {
  case 1:
  case 2 - 1: // error: this switch already handles 1
  case counter: // error: a case label must be an integer constant
  default:
  default:; // error: this switch already has a default
  }
again:
again: // error: redefinition of 'again'
  goto agian; // error: the label 'agian' is not defined; did you mean 'again'?
  return 1; // error: 'statements' is 'void', so it cannot return a value
}
