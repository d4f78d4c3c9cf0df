#pragma once

// The public sets of real scenes, and runs on them with nothing set, as a user would make them.

#include "bench/benchmarks.h"
#include "dataset/filehashes.h"
#include "dataset/marks.h"
#include "methods/methodregistry.h"
#include "pipeline/catalog.h"

#include <QJsonArray>

#include <random>

namespace kindred {

/// An image with what its set publishes about it.
struct SceneImage {
    ItemId item;
    QStringList classes;
    /// The camera or the sequence, and the day. Empty where the set has none.
    QString camera{};
    QString day{};
    /// The classes that it shows only where they are hard to make out.
    QStringList difficult{};
};

using SceneImages = QList<SceneImage>;

/// A set with a labels.csv, or the first 200 images of each class folder of "cifar10/test",
/// "eurosat" or "flowers".
Result<SceneImages> sceneImages(const QString& name);

Items itemsOf(const SceneImages& images);
SceneImages shuffled(SceneImages images, std::mt19937_64& random);

/// The published boxes of each image that has any of the class `name`, or of any class if that
/// starts with "!".
Result<QHash<ItemId, QList<Box>>> sceneBoxes(const QString& set, const QString& name);

/// What is wanted in a set: the class `name`, or with a "!" in front, all that lacks it.
struct SceneClass {
    QString set;
    QString name;

    bool holds(const SceneImage& image) const;
    /// The images that it holds, or the others.
    SceneImages select(const SceneImages& images, bool wanted = true) const;
    Labels truth(const SceneImages& images) const;
    QString title() const;
};

/// Makes runs with the default settings, but for the detail, the encoder and the words.
class SceneRunner {
public:
    explicit SceneRunner(Job job);

    /// For the runs that follow. `tiles` is a value of the encoder's option.
    void setDetail(Detail detail, const std::string& tiles = "auto");
    /// An empty name stands for the task's default.
    void setEncoder(const QString& name) { m_encoder = name; }

    void setWords(const QString& words) { m_words = words; }

    Result<Run> drift(const Items& pool, const Items& reference, const Marks& marks = {});
    /// The picks are the positives among `marks`. Runs on the same pool share its catalog.
    Result<Run> find(const Items& pool, const Marks& marks);
    Result<Run> sort(const Items& pool, const SortLabels& labels);
    Result<std::shared_ptr<const Catalog>> catalogOf(const Items& pool);

private:
    RunSettings settingsFor(Task task) const;

    Job m_job;
    Detail m_detail = Detail::Auto;
    std::string m_tiles = "auto";
    QString m_encoder;
    QString m_words;
    MethodRegistry m_methods;
    FileHashes m_hashes;
    std::shared_ptr<const Catalog> m_catalog;
};

/// The encoders that `bench encoders` sets beside a task's default: two others, and each of those
/// as a pair with it. The default comes first.
QStringList encodersCompared(Task task);

/// As a person marks them while browsing.
Marks picksAt(const Items& items);

/// A running mean.
class Mean {
public:
    void add(double value)
    {
        m_sum += value;
        ++m_count;
    }
    void count(bool happened) { add(happened ? 1 : 0); }
    /// NaN if nothing was added.
    double percent() const { return m_count == 0 ? NAN : 100 * m_sum / m_count; }

private:
    double m_sum = 0;
    int m_count = 0;
};

/// Rows of percentages, as text and as JSON with the columns' names for keys.
class SceneTable {
public:
    SceneTable(const QString& caption, QStringList columns);

    void addRow(const QString& name, const QList<Mean>& cells);
    BenchReport report() const { return {m_text, {{QStringLiteral("cases"), m_rows}}}; }

private:
    QStringList m_columns;
    QString m_text;
    QJsonArray m_rows;
};

} // namespace kindred
