#include "features/hub.h"

#include "base/errors.h"
#include "base/translation.h"
#include "features/download.h"
#include "platform/filelock.h"
#include "platform/files.h"
#include "platform/filestamp.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>
#include <QThread>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxTextBytes = 16 << 20;
constexpr auto kReceiptFile = "receipt"_L1;

QString variable(const char* name, const QString& usual)
{
    return qEnvironmentVariableIsEmpty(name) ? usual : qEnvironmentVariable(name);
}

bool isSwitchedOn(const char* name)
{
    return QStringList{u"1"_s, u"on"_s, u"yes"_s, u"true"_s}.contains(
        qEnvironmentVariable(name).toLower());
}

/// Empty if it cannot be read.
QByteArray textOf(const QString& path)
{
    return readFile(path, kMaxTextBytes).value_or(QByteArray()).trimmed();
}

QString hubHome()
{
    return variable("HF_HOME",
                    QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
                        u"/huggingface"_s);
}

QByteArray token()
{
    if (isSwitchedOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
        return {};
    }
    const QByteArray given = qgetenv("HF_TOKEN").trimmed();
    return given.isEmpty() ? textOf(variable("HF_TOKEN_PATH", hubHome() + u"/token"_s)) : given;
}

/// The weights' hash, size and times, written once they are whole, so that later runs need not
/// hash them again.
QByteArray receiptFor(const QString& weights, const QByteArray& hash)
{
    const auto stamp = FileStamp::of(weights);
    return hash + u" %1 %2 %3"_s.arg(stamp.size).arg(stamp.modified).arg(stamp.changed).toLatin1();
}

/// One model's folder in Kindred's cache.
class CachedModel {
public:
    CachedModel(const HubModel& model, const Job& job)
        : m_model(model), m_job(&job), m_folder(joinPath(cacheFolder(), u"models"_s, model.name))
    {
    }

    QString folder() const { return m_folder.path(); }
    bool lacksPreprocessor() const
    {
        return m_model.sha256.isEmpty() && !m_folder.exists(kPreprocessorFile);
    }

    /// Empty unless the weights are whole, and have stayed so.
    QByteArray weightsHash() const
    {
        const QString weights = m_folder.filePath(kWeightsFile);
        const QByteArray receipt = textOf(m_folder.filePath(kReceiptFile));
        QByteArray hash = m_model.sha256.isEmpty() ? receipt.split(' ').first() : m_model.sha256;
        const QByteArray now = receiptFor(weights, hash);
        if (hash.isEmpty() || (now != receipt && sha256Of(weights, *m_job).value_or("") != hash)) {
            return {};
        }
        if (now != receipt) {
            // A cache that is read-only is checked each time.
            std::ignore = writeFile(m_folder.filePath(kReceiptFile), now);
        }
        return hash;
    }

    Result<> fetchConfig() const
    {
        return takeLocalCopy(kConfigFile)
                   ? Result<>()
                   : fetchRequired(kConfigFile, {}).transform([](const QByteArray&) {});
    }

    /// A model that has none gets an empty one, so that it is asked for only once.
    Result<> fetchPreprocessor() const
    {
        if (takeLocalCopy(kPreprocessorFile) || isSwitchedOn("HF_HUB_OFFLINE")) {
            return {};
        }
        TRY_ASSIGN(const std::optional<QByteArray>& found, fetch(kPreprocessorFile, {}));
        return found ? Result<>() : writeFile(m_folder.filePath(kPreprocessorFile), "{}");
    }

    Result<> fetchTokenizer() const
    {
        const QStringList files{kGemmaTokenizerFile, kT5TokenizerFile};
        if (std::ranges::any_of(files, [this](const QString& file) {
                return m_folder.exists(file) || takeLocalCopy(file);
            })) {
            return {};
        }
        TRY_ASSIGN(const std::optional<QByteArray>& found, fetch(files[0], {}));
        if (!found) {
            TRY(fetch(files[1], {}));
        }
        return {};
    }

    bool hasWeights() const
    {
        return m_folder.exists(kWeightsFile) || !localCopies(kWeightsFile).isEmpty();
    }

    Result<QByteArray> fetchWeights() const
    {
        const QByteArray linked = linkLocalWeights();
        TRY_ASSIGN(const QByteArray& hash,
                   linked.isEmpty() ? fetchRequired(kWeightsFile, m_model.sha256) : linked);
        return writeFile(m_folder.filePath(kReceiptFile),
                         receiptFor(m_folder.filePath(kWeightsFile), hash))
            .transform([&] { return hash; });
    }

private:
    /// A mirror may have only the main revision. The pinned hash says whether that will do.
    QStringList revisions() const
    {
        QStringList names{m_model.revision, HubModel().revision};
        names.removeDuplicates();
        return names;
    }

    /// Those that came with the installer, and those in Hugging Face's own cache.
    QStringList localCopies(const QString& file) const
    {
        const QDir repository(variable("HF_HUB_CACHE", hubHome() + u"/hub"_s) + u"/models--"_s +
                              QString(m_model.name).replace(u'/', u"--"_s));
        QStringList paths{joinPath(installedPath(u"models"_s), m_model.name, file)};
        for (const QString& revision : revisions()) {
            const QString commit =
                QString::fromLatin1(textOf(repository.filePath(u"refs/"_s + revision)));
            paths << repository.absoluteFilePath(
                u"snapshots/%1/%2"_s.arg(commit.isEmpty() ? revision : commit, file));
        }
        paths.removeIf([](const QString& path) { return !QFileInfo(path).isFile(); });
        return paths;
    }

    bool takeLocalCopy(const QString& file) const
    {
        const QStringList copies = localCopies(file);
        return !copies.isEmpty() &&
               writeFile(m_folder.filePath(file),
                         readFile(copies.first(), kMaxTextBytes).value_or(QByteArray()));
    }

    /// Returns their hash. Empty if there is no sound copy.
    QByteArray linkLocalWeights() const
    {
        const QString target = m_folder.filePath(kWeightsFile);
        for (const QString& copy : localCopies(kWeightsFile)) {
            // Hugging Face's cache names a large file after its hash.
            const QByteArray name =
                QFileInfo(QFileInfo(copy).canonicalFilePath()).fileName().toLatin1();
            const QByteArray hash = sha256Of(copy, *m_job).value_or("");
            const QByteArray named = name.size() == hash.size() ? name : hash;
            if (!hash.isEmpty() && hash == (m_model.sha256.isEmpty() ? named : m_model.sha256)) {
                QFile::remove(target);
                return QFile::link(copy, target) ? hash : QByteArray();
            }
        }
        return {};
    }

    /// As `download`.
    Result<std::optional<QByteArray>> fetch(const QString& file, const QByteArray& sha256) const
    {
        if (isSwitchedOn("HF_HUB_OFFLINE")) {
            return fail(
                "%1 is not on this machine, and HF_HUB_OFFLINE forbids a download. Unset "
                "that, or name a folder with config.json and model.safetensors as the encoder.",
                m_model.name);
        }
        Result<std::optional<QByteArray>> hash = std::nullopt;
        for (const QString& revision : revisions()) {
            const QUrl url(joinPath(variable("HF_ENDPOINT", u"https://huggingface.co"_s),
                                    u"%1/resolve/%2/%3"_s.arg(m_model.name, revision, file)));
            if (hash && !*hash) {
                hash =
                    download({url, m_folder.filePath(file), sha256, token(), m_model.name}, *m_job);
            }
        }
        if (!hash && hash.error().kind == Error::Kind::Failed) {
            hash.error().message += " Try again to resume, or name a folder with config.json and "
                                    "model.safetensors as the encoder.";
        }
        return hash;
    }

    Result<QByteArray> fetchRequired(const QString& file, const QByteArray& sha256) const
    {
        TRY_ASSIGN(const std::optional<QByteArray>& hash, fetch(file, sha256));
        if (hash) {
            return *hash;
        }
        return fail("The hub has no %1 for %2 (HTTP 404). %3", file, m_model.name,
                    file == kWeightsFile ? kAboutOtherWeights : "Check the name."_L1);
    }

    HubModel m_model;
    const Job* m_job;
    QDir m_folder;
};

} // namespace

Result<ModelFiles> fetchFromHub(const HubModel& model,
                                const std::function<Result<>(const QString& folder)>& checkConfig,
                                const Job& job)
{
    const CachedModel cached(model, job);
    const QString folder = cached.folder();
    if (!cached.lacksPreprocessor() && checkConfig(folder)) {
        if (const QByteArray hash = cached.weightsHash(); !hash.isEmpty()) {
            return ModelFiles{folder, hash};
        }
    }
    if (const auto made = makeFolder(folder); !made) {
        return fail(
            "Cannot create %1: %2. Mend that, or set KINDRED_CACHE to a folder of your own.",
            folder, messageOf(made.error()));
    }
    FileLock lock(joinPath(folder, u"lock"_s));
    while (!job.stop.stop_requested() && !lock.tryToTake().value_or(true)) {
        job.report({kindred::tr("Waiting for another Kindred to download ") + model.name});
        QThread::msleep(100);
    }
    if (job.stop.stop_requested()) {
        return stopped();
    }
    TRY(checkConfig(folder).or_else([&](const Error&) {
        QFile::remove(joinPath(folder, kPreprocessorFile));
        return cached.fetchConfig();
    }));
    if (cached.lacksPreprocessor()) {
        TRY(cached.fetchPreprocessor());
    }
    TRY(checkConfig(folder));
    QByteArray hash = cached.weightsHash();
    if (hash.isEmpty()) {
        TRY_ASSIGN(hash, cached.fetchWeights());
    }
    return ModelFiles{folder, hash};
}

Result<> fetchTokenizer(const HubModel& model, const Job& job)
{
    return CachedModel(model, job).fetchTokenizer();
}

bool isDownloaded(const HubModel& model)
{
    const Job job;
    return CachedModel(model, job).hasWeights();
}

} // namespace kindred
