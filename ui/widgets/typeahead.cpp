#include "ui/widgets/typeahead.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QKeyEvent>

namespace kindred {

TypeAhead::TypeAhead(QObject& window) : QObject(&window)
{
    QCoreApplication::instance()->installEventFilter(this);
}

bool TypeAhead::eventFilter(QObject* watched, QEvent* event)
{
    const bool entered = event->type() == QEvent::FocusIn;
    if ((!entered && event->type() != QEvent::ShortcutOverride) ||
        qobject_cast<QComboBox*>(watched) == nullptr) {
        return false;
    }
    if (entered) {
        const Qt::FocusReason reason = dynamic_cast<QFocusEvent&>(*event).reason();
        if (reason != Qt::PopupFocusReason && reason != Qt::ActiveWindowFocusReason) {
            m_reachedByKeyboard = reason == Qt::TabFocusReason ||
                                  reason == Qt::BacktabFocusReason ||
                                  reason == Qt::ShortcutFocusReason;
        }
        return false;
    }
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    const bool typed = m_reachedByKeyboard && !key.text().isEmpty() &&
                       key.text().front().isLetterOrNumber() &&
                       !key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    if (typed) {
        event->accept();
    }
    return typed;
}

} // namespace kindred
