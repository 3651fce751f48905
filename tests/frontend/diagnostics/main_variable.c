int main = 3; // warning: 'main' is not a function
