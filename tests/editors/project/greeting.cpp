#include <string>

int greet(const std::string &name) { return static_cast<int>(name.size()); }
