#pragma once

#include "report/findings.h"

namespace kindred {

/// A run in plain words, for someone who has never seen Kindred. None of it is markup.
struct ReportSummary {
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

/// The words of a report and of a model card.
ReportSummary summaryOf(const Findings& findings, const QString& note);

} // namespace kindred
