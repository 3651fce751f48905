int misspelt(int count) {
  whiel (count) { // error: 'whiel' is not declared; did you mean 'while'?
    --count;
  }
  count = 1;
again: count = 2 count; // error: expected ';' before 'count'
  count = 3;
  retrun 0; // error: 'retrun' is not declared; did you mean 'return'?
}
#pragma warn(unused-vra, off) // warning: there is no warning 'unused-vra'; did you mean 'unused-var'?
