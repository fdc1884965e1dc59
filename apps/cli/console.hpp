#pragma once

#include <string>
#include <string_view>

#include "io/json.hpp"
#include "options.hpp"

namespace knoll::cli {

/// Makes the first Ctrl-C cancel the running work, so that it can clean up. A second Ctrl-C ends the program at once.
void catch_interrupts();

/// Whether standard input is a terminal.
bool reads_from_terminal();

/// Jobs that draw a progress bar if standard error is a terminal, and stop at Ctrl-C.
Jobs jobs_for(const Options& options);
void clear_progress();

/// Prints `json` if --json was given, and otherwise `text`. A null `json` prints nothing.
void print_result(const Options& options, std::string_view text, const Json& json);
/// Like `print_result`, for remarks such as "Wrote x.png". --quiet suppresses the text, but not the JSON.
void print_remark(const Options& options, std::string_view text, const Json& json);
void print_faults(const Options& options, const Diagnostics& faults);

/// `{"ok": ..., "diagnostics": [...]}`
Json to_json(const Diagnostics& faults);

}  // namespace knoll::cli
