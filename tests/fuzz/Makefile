# For fuzz.sh. Only the parsers are compiled, with Clang, and toml++ comes as a library.
io := tree/libneutral/io
VPATH := $(io)/common $(io)/transport tree/tests/fuzz
CXX := clang++
CXXFLAGS := -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -MMD \
  -D_GLIBCXX_ASSERTIONS -DTOML_HEADER_ONLY=0 -DTOML_SHARED_LIB=1 -Itree/libneutral -Itree/libneutral/include -I$(io)/include
objects := $(addsuffix .o,lines main memory node origin override params params_deck table_file text toml toml_scan value)

fuzzer: $(objects)
	$(CXX) $(CXXFLAGS) $^ -lfmt -ltomlplusplus -o $@

-include $(objects:.o=.d)
