#include "features/download.h"

#include "base/errors.h"
#include "base/translation.h"

#include <QCryptographicHash>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QFile>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QThread>

#include <memory>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kMaxRedirects = 10;
constexpr std::chrono::seconds kSilenceLimit{60};
constexpr int kMaxRetries = 4;
constexpr std::chrono::milliseconds kFirstWait{250};
/// The hub counts requests over five minutes.
constexpr std::chrono::seconds kLongestWait{330};
constexpr int kOk = 200;
constexpr int kPartial = 206;
constexpr int kNotFound = 404;
constexpr int kRangePastEnd = 416;
constexpr int kTooManyRequests = 429;
constexpr int kServerError = 500;

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

QUrl redirectOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::RedirectionTargetAttribute).toUrl();
}

/// The hub names a large file's SHA-256 when it redirects. A mirror that serves the file itself
/// gives it as the ETag, while the ETag of the hub's storage host is some other hash.
QByteArray namedChecksum(const QNetworkReply& reply, bool fromHub)
{
    static const QRegularExpression sha256(u"\\b[0-9a-f]{64}\\b"_s);
    QByteArray tag = reply.rawHeader("X-Linked-Etag");
    if (tag.isEmpty() && fromHub && redirectOf(reply).isEmpty()) {
        tag = reply.rawHeader("ETag");
    }
    return sha256.match(QString::fromLatin1(tag)).captured().toLatin1();
}

QString causeOf(const QNetworkReply& reply)
{
    switch (const int status = statusOf(reply)) {
    case 401:
    case 403:
        return u"the server refused access (HTTP %1); check the name, and set HF_TOKEN if the "
               "model is private"_s.arg(status);
    case kTooManyRequests:
        return u"the server asks for fewer requests (HTTP 429); try again later"_s;
    default:
        return status >= 400 ? u"the server answered HTTP %1"_s.arg(status) : reply.errorString();
    }
}

/// Where in the file an answer's body starts, which a server may choose to be before `asked`.
qint64 startOf(const QNetworkReply& reply, qint64 asked)
{
    static const QRegularExpression range(uR"(^bytes (\d+)-)"_s);
    const auto match = range.match(QString::fromLatin1(reply.rawHeader("Content-Range")));
    if (statusOf(reply) != kPartial) {
        return 0;
    }
    return match.hasMatch() ? std::min(asked, match.captured(1).toLongLong()) : asked;
}

/// How long to wait before a failed request is made again. Empty if that would not help.
std::optional<std::chrono::milliseconds> retryAfter(const QNetworkReply& reply, bool progressed,
                                                    int retries)
{
    static const QRegularExpression untilReset(uR"(\bt=(\d+))"_s);
    const int status = statusOf(reply);
    bool named = false;
    std::chrono::seconds wait(reply.rawHeader("Retry-After").toUInt(&named));
    if (!named && status == kTooManyRequests) {
        const auto match = untilReset.match(QString::fromLatin1(reply.rawHeader("RateLimit")));
        wait = std::chrono::seconds(match.captured(1).toUInt(&named));
    }
    if (progressed || named) {
        return wait <= kLongestWait ? std::optional(wait) : std::nullopt;
    }
    return status == kTooManyRequests || status >= kServerError
               ? std::optional(kFirstWait * (1 << retries))
               : std::nullopt;
}

void pause(std::chrono::milliseconds time, const Job& job)
{
    for (const QDeadlineTimer end(time); !end.hasExpired() && !job.stop.stop_requested();) {
        job.report({kindred::tr("The server is busy. Trying again in %1 s")
                        .arg(end.remainingTime() / 1000 + 1)});
        QThread::msleep(50);
    }
}

/// Waits for one request to end, appending a successful answer's body to `part`.
Result<> receive(QNetworkReply& reply, QFile& part, const QString& title, const Job& job)
{
    Result<> written;
    QElapsedTimer clock;
    clock.start();
    qint64 received = 0;
    QObject::connect(&reply, &QNetworkReply::readyRead, [&] {
        const QByteArray bytes = reply.readAll();
        const int status = statusOf(reply);
        if (status != kOk && status != kPartial) {
            return;
        }
        const bool placed = received > 0 || part.resize(startOf(reply, part.size()));
        if (!placed || part.write(bytes) != bytes.size()) {
            written = fail("Cannot write %1: %2.", part.fileName(), part.errorString());
            reply.abort();
            return;
        }
        received += bytes.size();
        const qint64 length = reply.header(QNetworkRequest::ContentLengthHeader).toLongLong();
        job.report(
            {u"Downloading "_s + title, part.size(),
             length > 0 ? part.size() - received + length : 0, Progress::Unit::Bytes,
             1000.0 * static_cast<double>(received) / static_cast<double>(clock.elapsed() + 1)});
    });
    QEventLoop loop;
    QObject::connect(&reply, &QNetworkReply::finished, &loop, &QEventLoop::quit);
    const std::stop_callback onStop(job.stop, [&reply] {
        QMetaObject::invokeMethod(&reply, &QNetworkReply::abort, Qt::QueuedConnection);
    });
    loop.exec();
    reply.disconnect();
    return job.stop.stop_requested() ? stopped() : written;
}

QNetworkRequest requestFor(const QUrl& url, qint64 from, const QByteArray& token)
{
    QNetworkRequest get(url);
    get.setAttribute(QNetworkRequest::RedirectPolicyAttribute,
                     QNetworkRequest::ManualRedirectPolicy);
    get.setTransferTimeout(kSilenceLimit);
    get.setRawHeader("Accept-Encoding", "identity");
    if (from > 0) {
        get.setRawHeader("Range", "bytes=" + QByteArray::number(from) + '-');
    }
    if (!token.isEmpty()) {
        get.setRawHeader("Authorization", "Bearer " + token);
    }
    return get;
}

/// Completes `part`. Returns the checksum that the server named, which may be empty, or nothing if
/// it has no such file.
Result<std::optional<QByteArray>> transfer(const Download& request, QFile& part, const Job& job)
{
    QNetworkProxyFactory::setUseSystemConfiguration(true);
    QNetworkAccessManager network;
    QByteArray checksum;
    QUrl url = request.url;
    const auto origin = QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment;
    int retries = 0;
    for (int hop = 0; hop <= kMaxRedirects; ++hop) {
        const qint64 before = part.size();
        const bool fromHub = url.matches(request.url, origin);

        const std::unique_ptr<QNetworkReply> reply(
            network.get(requestFor(url, before, fromHub ? request.token : QByteArray())));
        TRY(receive(*reply, part, request.title, job));
        if (checksum.isEmpty()) {
            checksum = namedChecksum(*reply, fromHub);
        }
        if (statusOf(*reply) == kRangePastEnd && part.resize(0)) {
            continue;
        }
        if (statusOf(*reply) == kNotFound) {
            return std::nullopt;
        }
        if (reply->error() != QNetworkReply::NoError) {
            const auto wait = retryAfter(*reply, part.size() > before, retries);
            if (!wait || retries++ == kMaxRetries) {
                return fail("Could not download %1: %2.", request.url.toDisplayString(),
                            causeOf(*reply));
            }
            pause(*wait, job);
            hop = -1;
            url = request.url;
            continue;
        }
        if (redirectOf(*reply).isEmpty()) {
            return checksum;
        }
        url = url.resolved(redirectOf(*reply));
        if (url.scheme() != "https"_L1 && url.scheme() != request.url.scheme()) {
            break;
        }
    }
    return fail("Could not download %1: its redirects are endless or unsafe.",
                request.url.toDisplayString());
}

} // namespace

Result<std::optional<QByteArray>> download(const Download& request, const Job& job)
{
    QFile part(request.target + u".part"_s);
    if (!part.open(QIODevice::Append | QIODevice::Unbuffered)) {
        return fail("Cannot write %1: %2.", part.fileName(), part.errorString());
    }
    job.report({kindred::tr("Downloading ") + request.title});
    const auto named = transfer(request, part, job);
    part.close();
    if (!named || !*named) {
        if (part.size() == 0) {
            part.remove();
        }
        return named;
    }
    const QByteArray expected = request.sha256.isEmpty() ? **named : request.sha256;
    TRY_ASSIGN(auto actual, sha256Of(part.fileName(), job));
    if (!expected.isEmpty() && actual != expected) {
        part.remove();
        return fail("The download of %1 has the wrong checksum and was discarded.",
                    request.url.toDisplayString());
    }
    QFile::remove(request.target);
    if (!part.rename(request.target)) {
        return fail("Cannot write %1: %2.", request.target, part.errorString());
    }
    return actual;
}

Result<QByteArray> sha256Of(const QString& path, const Job& job)
{
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    if (file.open(QIODevice::ReadOnly)) {
        while (!file.atEnd() && file.error() == QFile::NoError) {
            if (job.stop.stop_requested()) {
                return stopped();
            }
            hash.addData(file.read(1 << 20));
            job.report({kindred::tr("Checking the weights"), file.pos(), file.size(),
                        Progress::Unit::Bytes});
        }
    }
    if (file.error() != QFile::NoError) {
        return fail("Cannot read %1: %2.", path, file.errorString());
    }
    return hash.result().toHex();
}

} // namespace kindred
