#pragma once

#include <QObject>

namespace kindred {

/// Lets letters and digits choose an entry in a combo box that the user reached by keyboard.
/// They would otherwise be the window's keys, and label the selected images.
class TypeAhead : public QObject {
public:
    /// Watches the whole application for as long as `window` lives.
    explicit TypeAhead(QObject& window);

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool m_reachedByKeyboard = false;
};

} // namespace kindred
