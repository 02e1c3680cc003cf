// Loads a scenario and runs it, and prints the least processor time that this took, in seconds. It uses only the public
// headers, so that it builds against any release.

#include <reeve/colony.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 3) {
        std::cerr << "usage: reeve-timer SCENARIO TICKS REPEATS\n";
        return 2;
    }
    std::clock_t least = std::numeric_limits<std::clock_t>::max();
    for (int repeat = std::stoi(arguments[2]); repeat > 0; --repeat) {
        const std::clock_t start = std::clock();
        auto colony = reeve::Colony::load(arguments[0]);
        if (!colony) {
            std::cerr << colony.error() << '\n';
            return 1;
        }
        colony->step(std::stoi(arguments[1]));
        least = std::min(least, std::clock() - start);
    }
    std::cout << static_cast<double>(least) / CLOCKS_PER_SEC << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
