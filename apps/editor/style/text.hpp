#pragma once

#include <QString>
#include <filesystem>

#include "base/diagnostic.hpp"

namespace knoll::editor {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

inline std::filesystem::path file_path(const QString& path) { return path.toStdU16String(); }

/// "sea_level" becomes "Sea level".
QString title_of(std::string_view key);

/// Turns help text or a message into Qt rich text, with the parts in backquotes in bold.
QString rich(std::string_view text);

/// A fault and its hint, as sentences.
QString diagnostic_text(const Diagnostic& fault);
QString diagnostic_text(const Diagnostics& faults);

}  // namespace knoll::editor
