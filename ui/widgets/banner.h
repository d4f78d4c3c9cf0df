#pragma once

#include "compute/result.h"

#include <QWidget>

class QLabel;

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
    void clear();

Q_SIGNALS:
    void added();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    QStringList m_messages;
};

} // namespace kindred
