#include "neutral/io/csv.h"

#include "neutral/io/text.h"

namespace neutral::io {

std::string csv_line(const std::vector<std::string>& fields) {
  std::string line;
  for (const std::string& field : fields) {
    if (&field != fields.data()) line += ',';
    const bool quoted = field.find_first_of(",\"\r\n") != std::string::npos;
    if (quoted) line += '"';
    if (field.find_first_of("=+-@\t\r") == 0 && !parse_number(field)) line += '\'';
    for (const char c : field) line.append(c == '"' ? 2 : 1, c);
    if (quoted) line += '"';
  }
  return line + '\n';
}

}  // namespace neutral::io
