// Correct use of RE2, whose sparse sets read unwritten memory on purpose, and then two real bugs that surface in RE2.
#include <cstdio>
#include <re2/re2.h>
#include <re2/set.h>
#include <vector>

int main() {
    std::string word;
    std::vector<int> matched;
    RE2 pattern("(a|ab)(c|bcd)*(\\w+) \\d+");
    RE2::Set set(RE2::DefaultOptions, RE2::UNANCHORED);
    set.Add("ab+", nullptr);
    set.Add("\\d", nullptr);
    set.Compile();
    std::printf("%d", RE2::PartialMatch("xx abcdx 12", pattern, &word));
    std::printf("%d", RE2::FullMatch("ab" + std::string(100000, 'x') + " 1", pattern, &word));
    std::printf("%d\n", set.Match("abb 1", &matched));
#ifndef EMBEDDED // This function lies before RE2's first class, so only a symbol or a library's name identifies it.
    pattern.ProgramFanout(&matched);
#endif

    char *text = new char[9];
    RE2::PartialMatch(re2::StringPiece(text, 9), pattern);

    char *source = new char[3];
    RE2 garbage(re2::StringPiece(source, 3), RE2::Quiet);
}
