#pragma bss-name(pop) // error: there is no 'push' for this 'pop'
#pragma code-name("two words") // error: a segment's name must be an identifier
#pragma charmap(256, 0) // error: this pragma needs a number from 0 to 255 here
#pragma signed-chars(maybe) // error: this pragma needs 'on' or 'off' here
#pragma zpsym("nothing") // error: 'nothing' is not declared as a global
#pragma wrapped-call(push, nothing, 0) // error: this pragma needs a function that has been declared here
#pragma nonsense // warning: the pragma 'nonsense' is not known
#pragma optimize(push, off)
int aligned __attribute__((aligned(2))); // warning: the attribute 'aligned' is ignored
char placed;
#pragma bss-name("OTHER")
char placed; // error: 'placed' was defined in another segment

void assembly(int local) {
  asm("lda #%b", 256); // error: 256 does not fit in 8 bits
  asm("lda #%b", local); // error: this argument must be an integer constant
  asm("lda %v", local); // error: '%v' needs a function, or a global, static or register variable
  asm("ldy #%o", aligned); // error: '%o' needs a local variable or a parameter
  asm("lda %w"); // error: '%w' has no argument
  asm("nop", 1); // error: the format has no specifier for this argument
  asm("lda %q", 1); // error: '%q' is not a format specifier
  asm(".byte 1"); // error: inline assembly takes instructions and labels, not '.byte'
  asm("jmp %g", nowhere); // error: the label 'nowhere' is not defined
  asm("here: nop");
  asm("here: nop"); // error: redefinition of 'here'
  &__AX__; // error: a value that is not an object has no address
  goto *local; // error: 'goto *' needs a label's address, not 'int'
}

static __inline int gnuSpellings(int *__restrict a, __volatile__ int *__restrict__ b) { return *a + *b; }

void *fixed_arguments(void) { return &__varargs__; } // error: 'va_start' needs a function that takes '...'
