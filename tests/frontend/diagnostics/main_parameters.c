int main(int count, char **arguments, char **environment) { // warning: 'main' must have two parameters or none
  return count + !arguments + !environment;
}
