#include "style/text.hpp"

#include <QRegularExpression>
#include <QStringList>

namespace knoll::editor {
namespace {

QString capitalised(QString text) {
  if (!text.isEmpty()) text[0] = text[0].toUpper();
  return text;
}

QString sentence(std::string_view text) {
  const QString words = capitalised(qt(text));
  return words.isEmpty() || words.endsWith('?') || words.endsWith('.') ? words : words + '.';
}

}  // namespace

QString title_of(std::string_view key) { return capitalised(qt(key).replace('_', ' ')); }

QString rich(std::string_view text) {
  static const QRegularExpression code("`([^`]*)`");
  return "<qt>" + sentence(text).toHtmlEscaped().replace(code, "<b>\\1</b>") + "</qt>";
}

QString diagnostic_text(const Diagnostic& fault) {
  // If the hint suggests a spelling, drop the list of all allowed names that follows it.
  const std::size_t list = fault.hint.starts_with("did you mean") ? fault.hint.find(" Allowed:") : std::string::npos;
  return (sentence(fault.message) + ' ' + sentence(std::string_view(fault.hint).substr(0, list))).trimmed();
}

QString diagnostic_text(const Diagnostics& faults) {
  constexpr qsizetype most = 5;
  QStringList lines;
  for (const Diagnostic& fault : faults)
    lines << (fault.line > 0 ? QString("Line %1: ").arg(fault.line) : QString()) + diagnostic_text(fault);
  return lines.mid(0, most).join('\n');
}

}  // namespace knoll::editor
