#pragma once

#include <QWidget>

#include <functional>

class QLineEdit;

namespace kindred {

/// A path to type, with a button that browses for it.
class PathField : public QWidget {
    Q_OBJECT

public:
    /// A relative path starts from `base`. `browse` gets the path so far, and returns nothing if
    /// cancelled.
    PathField(const char* name, QString base, const std::function<QString(const QString&)>& browse);

    /// Absolute, or empty.
    QString path() const;
    void setPath(const QString& path);

Q_SIGNALS:
    void changed();

private:
    QString m_base;
    QLineEdit* m_edit;
};

} // namespace kindred
