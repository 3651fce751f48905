// Each disagreement between two files shows both places.
// run: -O0 --emit=ir handle_owner.c
extern long only;

void *queue_new(void) { return &only; }

int main(void) { return 0; }
