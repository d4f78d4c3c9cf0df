#pragma once

#include <QStringList>

namespace kindred {

/// A run in plain words, for someone who has never seen Kindred. None of it is markup.
struct Account {
    using Facts = QList<std::pair<QString, QString>>;

    QString title;
    QString question;
    QString answer;
    /// What the analyst wrote. May be empty.
    QString note{};
    /// Paragraphs: the other figures, and what each means.
    QStringList figures{};
    /// What it was made from, and how.
    Facts facts{};
    /// Where it should not be trusted.
    QStringList limits{};
};

} // namespace kindred
