#include "style/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolButton>

#include "style/text.hpp"

namespace knoll::editor {
namespace {

class Style final : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup) return 0;
    // The wheel should scroll the panel, and not change a combo box that passes under the pointer.
    if (hint == SH_ComboBox_AllowWheelScrolling) return 0;
    return QProxyStyle::styleHint(hint, option, widget, result);
  }

  /// Draws flat combo boxes by hand, because a style sheet would need a bitmap for the arrow.
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override {
    if (control != CC_ComboBox) return QProxyStyle::drawComplexControl(control, option, painter, widget);
    const bool is_lit = option->state.testAnyFlags(State_MouseOver | State_HasFocus);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(is_lit ? QColor(0x3D, 0x42, 0x4B) : QColor(0x31, 0x35, 0x3C));
    painter->drawRoundedRect(option->rect, 4, 4);
    icon("unfold", ink::dim).paint(painter, option->rect.right() - 17, option->rect.center().y() - 6, 14, 14);
    painter->restore();
  }
};

}  // namespace

void apply_theme() {
  QApplication::setStyle(new Style);
  QPalette palette(QColor(0x31, 0x35, 0x3C), ink::panel);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, ink::text);
    palette.setColor(QPalette::Disabled, role, ink::faint);
  }
  palette.setColor(QPalette::Base, ink::well);
  palette.setColor(QPalette::AlternateBase, ink::panel);
  palette.setColor(QPalette::ToolTipBase, ink::well);
  palette.setColor(QPalette::PlaceholderText, ink::faint);
  palette.setColor(QPalette::Highlight, QColor(0x2F, 0x5E, 0x44));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, ink::accent);
  QApplication::setPalette(palette);
  QApplication::setWindowIcon(icon("knoll", ink::accent));
  if (QFile sheet(":/style/style.qss"); sheet.open(QFile::ReadOnly)) qApp->setStyleSheet(sheet.readAll());
}

QToolButton* icon_button(std::string_view name, const QString& tip, const std::function<void()>& on_click) {
  auto* button = new QToolButton;
  button->setObjectName(qt(name));
  button->setIcon(icon(name));
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  if (on_click) QObject::connect(button, &QToolButton::clicked, button, on_click);
  return button;
}

void set_state(QWidget* widget, const char* property, const QVariant& value) {
  if (widget->property(property) == value) return;
  widget->setProperty(property, value);
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
  // A label applies its new padding only when it receives a style change event.
  QEvent change(QEvent::StyleChange);
  QApplication::sendEvent(widget, &change);
}

}  // namespace knoll::editor
