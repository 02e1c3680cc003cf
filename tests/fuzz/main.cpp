// reeve-fuzz --target=NAME CORPUS_FOLDER [libFuzzer's options]. libFuzzer ignores what begins with two dashes.
#include "core/files/files.h"
#include "core/files/output.h"
#include "tests/fuzz/targets.h"

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>

namespace {

reeve::fuzz::Target& chosen() {
    static reeve::fuzz::Target target;
    return target;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter): libFuzzer's own signature.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    const std::span arguments(*argv + 1, *argc - 1);
    std::string names;
    for (const reeve::fuzz::Target& target : reeve::fuzz::targets()) {
        names += ' ' + target.name;
        for (const char* argument : arguments)
            if (argument == "--target=" + target.name)
                chosen() = target;
    }
    if (chosen().run == nullptr) {
        std::cerr << "usage: reeve-fuzz --target=NAME CORPUS_FOLDER; the targets are" << names << '\n';
        std::_Exit(2);
    }
    for (const std::filesystem::path folder : arguments)
        if (std::filesystem::is_directory(folder))
            for (std::size_t seed = 0; seed < chosen().seeds.size(); ++seed)
                std::ignore = reeve::writeAtomically(folder / ("seed-" + std::to_string(seed)), chosen().seeds[seed]);
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen().run(std::string(data, data + size));
    return 0;
}
