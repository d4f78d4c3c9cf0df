#pragma once

#include "support/files.h"

#include <QJsonObject>
#include <QMap>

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
    /// Any other program. Kindred's folder comes first on its PATH.
    Outcome start(const QString& program, const QStringList& arguments) const;
    /// A script of tests/readers, in the Python that has ONNX and pandas.
    Outcome readWith(const QString& script, const QStringList& arguments) const;
    /// Starts Kindred with the small encoder's cache, and does not wait for it.
    void launch(QProcess& process, const QString& line) const;
    static Outcome finish(QProcess& process);

    QList<QStringList> table(const QString& name) const;
    /// The rows after the header, each by its columns' names.
    QList<QMap<QString, QString>> records(const QString& name) const;
    /// The second column of a CSV file by its first, where that is a number.
    QMap<QString, double> scores(const QString& name) const;
    /// The paths that a scores file predicts as wanted or shifted.
    QStringList predictedIn(const QString& name) const;

private:
    void prepare(QProcess& process) const;
};

/// A file of the checkout.
QString sourcePath(const QString& name);

/// The fenced blocks in `language` of a page of the checkout.
QStringList blocksOf(const QString& page, const QString& language);

} // namespace kindred::test
