#include "support/files.h"
#include "support/suite.h"

#include "bench/imagesets.h"
#include "bench/peer.h"
#include "dataset/scanner.h"
#include "features/embedder.h"
#include "platform/files.h"

namespace kindred::test {

/// The encoders against transformers, from files to the cache.
class EncoderTest : public QObject {
    Q_OBJECT

    static Matrix embed(const ResolvedEncoder& encoder, const QStringList& files)
    {
        const Scratch cache;
        FileHashes hashes;
        Embedder embedder(encoder, hashes, cache.path());
        ContentHashes rows;
        const Embedded embedded = embedder.embed(ItemId::ofEach(files), {}).value();
        for (const EmbeddedFile& file : embedded.files) {
            rows << file.hash;
        }
        return embedder.features(rows).value().matrix();
    }

    void compare(const EncoderChoice& choice, const QStringList& files, double cosine)
    {
        const auto encoder = resolveEncoder(choice, {});
        VERIFY_OK(encoder);
        const auto expected = m_peer.embed(encoder->pretrained, files);
        VERIFY_OK(expected);
        const double lowest = lowestCosine(embed(*encoder, files), expected->features);
        qInfo("%s: lowest cosine %.6f", qPrintable(encoder->cacheKey().text()), lowest);
        QCOMPARE_GE(lowest, cosine);
    }

    Peer m_peer;

private Q_SLOTS:
    void pretrainedMatchOnPhotographs()
    {
        LONG_FORM_ONLY();
        const auto flowers = imageSet("flowers");
        if (!flowers) {
            QSKIP(flowers.error().message.c_str());
        }
        const QStringList all = imagesIn(*flowers);
        QStringList files;
        for (qsizetype i = 0; i < all.size(); i += 20) {
            files << all[i];
        }
        for (const QString& name : usualEncoderNames()) {
            compare({name}, files, 0.999);
            compare({name, {{"precision", "fp32"}}}, files.first(3), 0.999);
            compare({name, {{"precision", "int8"}}}, files, 0.995);
            // A CPU without these formats emulates them, very slowly.
            compare({name, {{"precision", "bf16"}}}, files.first(2), 0.999);
            compare({name, {{"precision", "fp16"}}}, files.first(2), 0.999);
        }
    }

    void otherCheckpointsBlocksAndPoolingsMatch()
    {
        const Scratch scratch;
        const QStringList files = imagesIn(scratch.copySample("pool", {"Bag"}, 3));
        for (const char* name : {"vit", "dinov2-swiglu"}) {
            compare({tinyEncoder(name), {{"precision", "fp32"}}}, files, 0.99999);
            compare({tinyEncoder(name), {{"block", "1"}, {"pooling", "class"}}}, files, 0.999);
            compare({tinyEncoder(name), {{"pooling", "mean"}}}, files, 0.999);
            compare({tinyEncoder(name), {{"precision", "int8"}}}, files, 0.999);
        }
    }

    void aCheckpointsOwnMeansAndDeviationsAreUsed()
    {
        const Scratch folder;
        const QStringList files = imagesIn(folder.copySample("pool", {"Bag"}, 3));
        for (const QString name : {"/config.json", "/model.safetensors"}) {
            folder.write("own" + name, readFile(tinyEncoder() + name, 1 << 30).value());
        }
        const EncoderChoice choice{folder.path("own"), {{"precision", "fp32"}}};
        const ResolvedEncoder usual = resolveEncoder(choice, {}).value();
        folder.write(
            "own/preprocessor_config.json",
            R"({"image_mean": 0.5, "image_std": [0.5, 0.5, 0.5], "rescale_factor": 0.00392156862745098})");
        QCOMPARE(resolveEncoder(choice, {})->cacheKey(), usual.cacheKey());
        folder.write("own/preprocessor_config.json",
                     R"({"image_mean": [0.1, 0.7, 0.3], "image_std": [0.2, 0.1, 0.9]})");
        const ResolvedEncoder own = resolveEncoder(choice, {}).value();
        QVERIFY(own.cacheKey() != usual.cacheKey());
        QCOMPARE_LT(lowestCosine(embed(own, files), embed(usual, files)), 0.99);
        compare(choice, files, 0.99999);
        compare({folder.path("own")}, files, 0.999);
        folder.write("own/preprocessor_config.json", R"({"image_std": [0, 1, 1]})");
        VERIFY_FAILS(resolveEncoder(choice, {}), "image_std");
    }

    void featuresDoNotDependOnTheOtherImages()
    {
        const Scratch scratch;
        const QStringList files = imagesIn(scratch.copySample("pool", {"Bag"}, 7));
        const auto encoder = resolveEncoder({tinyEncoder()}, {}).value();
        QVERIFY(
            std::ranges::equal(embed(encoder, files).row(6), embed(encoder, {files[6]}).row(0)));
    }

    void badCheckpointsAreNamed()
    {
        const Scratch folder;
        const auto load = [&] { return resolveEncoder({folder.path()}, {}).and_then(loadEncoder); };
        VERIFY_FAILS(load(), "config.json");
        QVERIFY(QFile::copy(tinyEncoder() + "/config.json", folder.path("config.json")));
        VERIFY_FAILS(load(), "model.safetensors");
        folder.write("pytorch_model.bin", "");
        VERIFY_FAILS(load(), "has pytorch_model.bin, but no model.safetensors");
        folder.write("model-00001-of-00002.safetensors", "");
        VERIFY_FAILS(load(), "neither shards nor .bin");
        QVERIFY(
            QFile::copy(tinyEncoder() + "/model.safetensors", folder.path("model.safetensors")));
        VERIFY_OK(load());
        const QByteArray whole = folder.read("model.safetensors");
        folder.write("model.safetensors", whole.chopped(100));
        VERIFY_FAILS(load(), "cut short");
        folder.write("model.safetensors", QByteArray(whole).replace("cls_token", "cls_nekot"));
        VERIFY_FAILS(load(), "cls_token");
        folder.write("config.json", R"({"model_type": "bert"})");
        VERIFY_FAILS(load(), "bert");
        VERIFY_FAILS(resolveEncoder({tinyEncoder(), {{"block", "3"}}}, {}), "only 2 blocks");
    }
};

KINDRED_SUITE(EncoderTest)

} // namespace kindred::test

#include "encodertest.moc"
