#pragma once

#include "support/files.h"

#include <QJsonObject>

class QProcess;

namespace kindred::test {

/// Runs the program with no display, in a folder of its own.
class Shell : public Scratch {
public:
    struct Outcome {
        int status = 0;
        QJsonObject json;
        QString out;
        QString err;
    };

    Shell();

    Outcome run(const QString& line) const;
    /// With a small encoder and a cache of its own.
    Outcome runTiny(const QString& line) const;
    static Outcome finish(QProcess& process);

    QList<QStringList> table(const QString& name) const;
};

} // namespace kindred::test
