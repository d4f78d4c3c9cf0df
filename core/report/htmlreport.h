#pragma once

#include "base/job.h"
#include "compute/result.h"
#include "dataset/rendering.h"
#include "pipeline/heatmapper.h"
#include "report/reportsummary.h"

#include <QMap>

namespace kindred {

/// A plot, drawn.
struct Figure {
    /// For file names.
    QString name;
    QString title;
    QString help;
    QByteArray png;
    QByteArray svg;
    QByteArray csv;
};

/// A command line that makes a run again.
struct Repeat {
    QString command;
    /// Sentences on what it needs or leaves out.
    QStringList remarks{};
    /// A list of examples that the command names, where no file has them.
    QString listName{};
    QByteArray list{};
};

/// What a report shows. None of it is markup.
struct Report {
    struct Tile {
        QString path;
        /// Both go below the picture.
        QString name;
        QString caption{};
        /// Empty for an example, which gets no heat map.
        ContentHash hash{};
        HeatMap map{};
    };
    struct Gallery {
        QString title;
        QString text;
        QList<Tile> tiles;
    };
    struct Table {
        QString title;
        QStringList header;
        QList<QStringList> rows;
    };

    ReportSummary summary;
    Repeat repeat;
    /// These tables come before the galleries, and the others after them.
    QList<Table> opening{};
    QList<Gallery> galleries{};
    QList<Table> tables{};
    QList<Figure> figures{};
    /// The reason for each name.
    QMap<QString, QString> skipped{};
    Rendering rendering{};
};

/// One HTML file that holds its pictures, and runs and fetches nothing.
Result<> writeReport(const QString& file, const Report& report, const Job& job);

/// Fills `folder` with each figure as PNG, SVG and CSV.
Result<> writeFigures(const QString& folder, const QList<Figure>& figures);

} // namespace kindred
