#include <string>

int greet(const std::string &name);

int main() { return greet(""); }
