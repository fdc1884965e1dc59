#pragma once

#include <QColor>
#include <QIcon>
#include <functional>

class QToolButton;

namespace knoll::editor {

namespace ink {
constexpr QColor text(0xE4, 0xE7, 0xEB);
constexpr QColor dim(0x93, 0x9B, 0xA6);
constexpr QColor faint(0x5A, 0x61, 0x6B);
constexpr QColor accent(0x6F, 0xCF, 0x8E);
constexpr QColor warning(0xF2, 0xC0, 0x5C);
constexpr QColor panel(0x22, 0x25, 0x2A);
constexpr QColor well(0x17, 0x19, 0x1D);
}  // namespace ink

/// Sets the style, palette and style sheet of the whole application.
void apply_theme();

/// A vector icon, which is sharp at any size. `name` must be one of those in icons.cpp.
QIcon icon(std::string_view name, QColor color = ink::text);

QToolButton* icon_button(std::string_view name, const QString& tip, const std::function<void()>& on_click);

/// Sets a property that the style sheet selects on, and restyles the widget.
void set_state(QWidget* widget, const char* property, const QVariant& value);

}  // namespace knoll::editor
