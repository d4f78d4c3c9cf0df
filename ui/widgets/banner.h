#pragma once

#include "compute/result.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace kindred {

/// Shows errors and warnings above the gallery, where they interrupt nothing.
class Banner : public QWidget {
    Q_OBJECT

public:
    Banner();

    /// Shows `message` below the latest few.
    void add(const QString& message);
    /// Shows the error, if there is one. Returns whether all went well.
    bool check(const Result<>& result);
    /// The same as `add`, with a button that does `act`. It takes the place of any earlier offer.
    void offer(const QString& message, const QString& button, std::function<void()> act);
    /// Does nothing if the offer on show has another button.
    void withdrawOffer(const QString& button);
    void withdraw(const QString& message);
    void clear();

Q_SIGNALS:
    void added();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    QLabel* m_label;
    QPushButton* m_button;
    QStringList m_messages;
    QString m_offer;
    std::function<void()> m_act;
};

} // namespace kindred
