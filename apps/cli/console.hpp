#pragma once

#include <string>
#include <string_view>

#include "io/json.hpp"
#include "options.hpp"

namespace knoll::cli {

/// After this Ctrl-C cancels the work in hand, so that it can tidy up. A second one ends the program at once.
void catch_interrupts();

/// Jobs that draw a progress bar if standard error is a terminal, and stop at Ctrl-C.
Jobs jobs_for(const Options& options);
void clear_progress();

/// Prints `json` with --json, unless it is null, and otherwise `text`.
void print_result(const Options& options, std::string_view text, const Json& json);
/// The same for news of a file, which --quiet leaves out.
void print_remark(const Options& options, std::string_view text, const Json& json);
void print_faults(const Options& options, const Diagnostics& faults);

/// `{"ok": ..., "diagnostics": [...]}`
Json to_json(const Diagnostics& faults);

}  // namespace knoll::cli
