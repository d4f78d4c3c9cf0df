#include "support/files.h"
#include "support/suite.h"

#include "dataset/filehashes.h"
#include "features/download.h"
#include "features/pretrainedmodel.h"
#include "platform/files.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace kindred::test {

/// An HTTP server on loopback that answers each request through `answer`.
struct Server {
    QTcpServer listener;
    QByteArrayList requests;
    std::function<QByteArray(const QByteArray& request)> answer;

    Server()
    {
        listener.listen(QHostAddress::LocalHost);
        QObject::connect(&listener, &QTcpServer::newConnection, [this] {
            QTcpSocket* socket = listener.nextPendingConnection();
            QObject::connect(socket, &QTcpSocket::readyRead, [this, socket] {
                if (socket->peek(1 << 16).endsWith("\r\n\r\n")) {
                    requests << socket->readAll().toLower();
                    socket->write(answer(requests.last()));
                    socket->disconnectFromHost();
                }
            });
        });
    }

    QString url() const { return "http://127.0.0.1:" + QString::number(listener.serverPort()); }
};

class DownloadTest : public QObject {
    Q_OBJECT

    static QByteArray reply(int status, const QByteArray& body, const QByteArray& headers = {})
    {
        return "HTTP/1.1 " + QByteArray::number(status) +
               " X\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size()) +
               "\r\n" + headers + "\r\n" + body;
    }

    /// The files of the small encoder, at the main revision alone.
    static QByteArray serveTiny(const QByteArray& request)
    {
        const QString name = request.split(' ')[1].replace("/owner/model/resolve/main", "");
        const auto bytes = readFile(tinyEncoder() + name, 1 << 30);
        return bytes ? reply(200, *bytes) : reply(404, "no");
    }

    /// A hub on loopback, with empty caches and no token.
    struct Hub : Server {
        Scratch home;
        ScopedVariable endpoint{"HF_ENDPOINT", url()};
        ScopedVariable token{"HF_TOKEN", ""};
        ScopedVariable theirs{"HF_HOME", home.path()};
        ScopedVariable ours{"KINDRED_CACHE", home.path("kindred")};
    };

    QByteArray m_body = QByteArray("0123456789").repeated(5000);
    QByteArray m_hash = contentHash(m_body).toHex();

private Q_SLOTS:
    void aCutDownloadResumes()
    {
        const Scratch folder;
        Server server;
        const Download request{server.url(), folder.path("file"), m_hash, {}, "file"};
        server.answer = [&](const QByteArray&) { return reply(200, m_body).chopped(20'000); };
        VERIFY_FAILS(download(request, {}), "Could not download");
        QVERIFY(!QFile::exists(request.target));

        server.answer = [&](const QByteArray&) { return reply(206, m_body.sliced(30'000)); };
        qint64 total = 0;
        VERIFY_OK(download(request, {{}, [&](const Progress& progress) {
                                         total = progress.stage.startsWith("Down") ? progress.total
                                                                                   : total;
                                     }}));
        VERIFY_HAS(server.requests.last(), "range: bytes=30000-");
        QCOMPARE(total, 50'000);
        QCOMPARE(folder.read("file"), m_body);
    }

    void aFlakyServerIsAskedAgain()
    {
        const Scratch folder;
        Server server;
        QByteArrayList answers{
            reply(429, "no", "Retry-After: 0\r\n"), reply(200, m_body).chopped(20'000),
            reply(206, m_body.sliced(25'000), "Content-Range: bytes 25000-49999/50000\r\n")};
        server.answer = [&](const QByteArray&) { return answers.takeFirst(); };
        const Download request{server.url(), folder.path("file"), m_hash, {}, "file"};
        VERIFY_OK(download(request, {}));
        QCOMPARE(folder.read("file"), m_body);

        server.requests.clear();
        server.answer = [&](const QByteArray&) { return reply(429, "no", "Retry-After: 0\r\n"); };
        VERIFY_FAILS(download(request, {}), "HTTP 429");
        QCOMPARE(server.requests.size(), 5);
        server.answer = [&](const QByteArray&) { return reply(302, "", "Location: /again\r\n"); };
        VERIFY_FAILS(download(request, {}), "endless");
    }

    void aBusyHubIsWaitedFor()
    {
        const Scratch folder;
        Server server;
        QByteArrayList answers{reply(503, "no"),
                               reply(429, "no", "RateLimit: \"resolvers\";r=0;t=2\r\n"),
                               reply(200, m_body)};
        server.answer = [&](const QByteArray&) { return answers.takeFirst(); };
        QStringList stages;
        VERIFY_OK(download({server.url(), folder.path("file"), m_hash, {}, "file"},
                           {{}, [&](const Progress& progress) { stages << progress.stage; }}));
        QVERIFY(stages.contains("The server is busy. Trying again in 2 s"));
        QCOMPARE(folder.read("file"), m_body);
    }

    void theTokenFileAndAPinnedRevisionAreUsed()
    {
        Hub hub;
        hub.home.write("token", "secret\n");
        hub.answer = [](QByteArray request) {
            return serveTiny(request.replace("/abc123/", "/main/"));
        };
        const QByteArray hash = sha256Of(tinyEncoder() + "/model.safetensors", {}).value();
        VERIFY_OK(findPretrainedModel({"owner/model", "abc123", hash}, {}));
        QCOMPARE(hub.requests.size(), 2);
        VERIFY_HAS(hub.requests.last(), "/resolve/abc123/model.safetensors");
        VERIFY_HAS(hub.requests.last(), "bearer secret\r");

        QDir(hub.home.path("kindred")).removeRecursively();
        hub.answer = serveTiny;
        VERIFY_OK(findPretrainedModel({"owner/model", "abc123", hash}, {}));
    }

    void theHubsOwnCacheServesOffline()
    {
        Hub hub;
        hub.answer = serveTiny;
        const ScopedVariable offline("HF_HUB_OFFLINE", "1");
        VERIFY_FAILS(findPretrainedModel({"owner/model"}, {}), "HF_HUB_OFFLINE");
        const QString repository = "hub/models--owner--model/";
        hub.home.write(repository + "refs/main", "abc123");
        for (const QString name : {"/config.json", "/model.safetensors"}) {
            hub.home.write(repository + "snapshots/abc123" + name,
                           readFile(tinyEncoder() + name, 1 << 30).value());
        }
        QCOMPARE(findPretrainedModel({"owner/model"}, {}).value().hash,
                 sha256Of(tinyEncoder() + "/model.safetensors", {}).value());
        QVERIFY(hub.requests.isEmpty());
    }

    void aModelsOwnMeansAreFetchedAndOtherWeightsExplained()
    {
        Hub hub;
        hub.answer = [](const QByteArray& request) {
            return request.contains("safetensors") ? reply(404, "no") : serveTiny(request);
        };
        VERIFY_FAILS(findPretrainedModel({"owner/model"}, {}), "neither shards nor .bin");
        QDir(hub.home.path("kindred")).removeRecursively();
        hub.answer = [](const QByteArray& request) {
            return request.contains("preprocessor")
                       ? reply(200, R"({"image_mean": [0.1, 0.2, 0.3]})")
                       : serveTiny(request);
        };
        QCOMPARE(
            findPretrainedModel({"owner/model"}, {}).value().config.normalization.value().mean[1],
            0.2F);
    }

    void aServerMayIgnoreRanges()
    {
        const Scratch folder;
        folder.write("file.part", m_body.first(100));
        Server server;
        server.answer = [&](const QByteArray&) { return reply(200, m_body); };
        VERIFY_OK(download({server.url(), folder.path("file"), m_hash, {}, "file"}, {}));
        QCOMPARE(folder.read("file"), m_body);
    }

    void theHubKeepsTheTokenAndNamesTheChecksum()
    {
        const Scratch folder;
        Server hub;
        Server storage;
        hub.answer = [&](const QByteArray&) {
            return reply(302, "moved",
                         "Location: " + storage.url().toUtf8() + "\r\nX-Linked-Etag: \"" + m_hash +
                             "\"\r\n");
        };
        const Download request{hub.url(), folder.path("file"), {}, "secret", "file"};
        storage.answer = [&](const QByteArray&) { return reply(200, m_body + '!'); };
        VERIFY_FAILS(download(request, {}), "checksum");
        QVERIFY(QDir(folder.path()).isEmpty());
        storage.answer = [&](const QByteArray&) { return reply(200, m_body); };
        VERIFY_OK(download(request, {}));
        VERIFY_HAS(hub.requests.last(), "bearer secret");
        QVERIFY(!storage.requests.join().contains("secret"));
    }

    void aStopEndsASilentDownload()
    {
        const Scratch folder;
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        const std::stop_source stop;
        connect(&silent, &QTcpServer::newConnection, [&] { stop.request_stop(); });
        const QUrl url("http://127.0.0.1:" + QString::number(silent.serverPort()));
        QCOMPARE(
            download({url, folder.path("file"), {}, {}, "file"}, {stop.get_token()}).error().kind,
            Error::Kind::Stopped);
    }

    void aCheckpointIsFetchedOnce()
    {
        Hub hub;
        const Scratch& cache = hub.home;
        for (const auto& [status, cause] :
             {std::pair{401, "HF_TOKEN"}, {404, "Check the name"}, {429, "later"}}) {
            hub.answer = [answer = reply(status, "no", "Retry-After: 3600\r\n")](
                             const QByteArray&) { return QByteArray(answer); };
            VERIFY_FAILS(findPretrainedModel({"owner/model"}, {}), cause);
        }
        hub.answer = serveTiny;
        QCOMPARE(findPretrainedModel({"owner/model"}, {}).value().config.width, 32);
        hub.requests.clear();
        VERIFY_OK(findPretrainedModel({"owner/model"}, {}));
        QVERIFY(hub.requests.isEmpty());

        // Damage that keeps the size is mended too, whatever lock a killed process has left.
        const QString name = "kindred/models/owner/model/model.safetensors";
        const QByteArray weights = cache.read(name);
        cache.write("kindred/models/owner/model/lock", "");
        cache.write(name, weights.chopped(4) + "oops");
        VERIFY_OK(findPretrainedModel({"owner/model"}, {}));
        QCOMPARE(cache.read(name), weights);

        // With no network, a copy of the cache serves as well.
        hub.listener.close();
        cache.write(name, weights);
        VERIFY_OK(findPretrainedModel({"owner/model"}, {}));
        VERIFY_FAILS(findPretrainedModel({"owner/other"}, {}), "or name a folder");
    }
};

KINDRED_SUITE(DownloadTest)

} // namespace kindred::test

#include "downloadtest.moc"
