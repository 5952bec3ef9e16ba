// RE: out of luck
#include <stdexcept>

int main() { throw std::runtime_error("out of luck"); }
