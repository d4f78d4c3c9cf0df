#include "support/files.h"
#include "support/suite.h"

#include "bench/imagesets.h"
#include "bench/peer.h"
#include "features/wordencoder.h"
#include "pipeline/embed.h"

namespace kindred::test {

/// SigLIP's tokenizers and towers, against transformers.
class SiglipTest : public QObject {
    Q_OBJECT

    /// Twenty subjects in several languages and scripts, each in ten frames.
    static QStringList phrases()
    {
        const QStringList subjects{"a Fox",
                                   "ocelot at night",
                                   "ein Bär auf der Straße",
                                   "l'écureuil roux",
                                   "¿dónde está el pájaro?",
                                   "Волк в снегу",
                                   "μια γάτα",
                                   "İstanbul kedisi",
                                   "con mèo đen",
                                   "żółty ptak",
                                   "雪の中の猿",
                                   "一只熊猫",
                                   "검은 고양이",
                                   "جمل في الصحراء",
                                   "כלב",
                                   "जंगल में हाथी",
                                   "ช้างป่า",
                                   "🦊",
                                   "3.5 mm crack",
                                   "half-open e-mail"};
        QStringList all;
        for (const QString frame :
             {"%1", "a photo of %1.", "%1, blurred", "(%1)", "\"%1\"!", "2 x %1", "NOT %1",
              "%1 / owl", "%1 & 100% rust", "close-up: %1"}) {
            for (const QString& subject : subjects) {
                all << frame.arg(subject);
            }
        }
        return all;
    }

    void compareTexts(const PretrainedModel& model, const QStringList& texts, int step)
    {
        const auto encoder = WordEncoder::load(model);
        VERIFY_OK(encoder);
        const auto expected = m_peer.ask({{"folder", QFileInfo(model.weightsPath).path()},
                                          {"texts", QJsonArray::fromStringList(texts)},
                                          {"step", step}});
        VERIFY_OK(expected);
        Matrix own;
        Matrix theirs;
        for (int i = 0; i < texts.size(); ++i) {
            QJsonArray tokens;
            std::ranges::copy(encoder->tokensOf(texts[i]).value(), std::back_inserter(tokens));
            QCOMPARE(QJsonArray({texts[i], tokens}),
                     QJsonArray({texts[i], (*expected)["tokens"][i]}));
            if (i % step == 0) {
                own.append(encoder->embed(texts[i]).value());
                std::vector<float> row;
                for (const QJsonValue value : (*expected)["features"][i / step].toArray()) {
                    row.push_back(static_cast<float>(value.toDouble()));
                }
                theirs.append(row);
            }
        }
        qInfo("text tower: lowest cosine %.6f", lowestCosine(own, theirs));
        QCOMPARE_GE(lowestCosine(own, theirs), 0.999);
    }

    void compareImages(const EncoderChoice& choice, const QStringList& files)
    {
        FileHashes hashes;
        const auto pool = embedPool(ItemId::ofEach(files), choice, hashes, {});
        VERIFY_OK(pool);
        const auto expected = m_peer.embed(pool->source->encoder()->pretrained, files);
        VERIFY_OK(expected);
        const double lowest =
            lowestCosine(EmbedOutcome::of(*pool)->features.matrix(), expected->features);
        qInfo("image tower: lowest cosine %.6f", lowest);
        QCOMPARE_GE(lowest, 0.999);
    }

    Peer m_peer{"siglip.py"};

private Q_SLOTS:
    void aSmallModelMatches()
    {
        const Scratch scratch;
        const QStringList files = imagesIn(scratch.copySample("pool", {"Bag"}, 3));
        compareImages({tinyEncoder("siglip")}, files);
        compareImages({tinyEncoder("siglip"), {{"precision", "fp32"}}}, files);
        compareTexts(resolveEncoder({tinyEncoder("siglip")}, {})->pretrained,
                     {"a red bag", "The  LAZY fox!", "dog, brown"}, 1);
    }

    void thePretrainedModelsMatch()
    {
        LONG_FORM_ONLY();
        const auto flowers = imageSet("flowers");
        if (!flowers) {
            QSKIP(flowers.error().message.c_str());
        }
        const QStringList all = imagesIn(*flowers);
        QStringList files;
        for (qsizetype i = 0; i < all.size(); i += 30) {
            files << all[i];
        }
        for (const QString& name : QStringList{kWordEncoder, "google/siglip-base-patch16-224"}) {
            const auto encoder = resolveEncoder({name}, {});
            VERIFY_OK(encoder);
            compareImages({name}, files);
            compareTexts(encoder->pretrained, phrases(), 21);
        }
    }
};

KINDRED_SUITE(SiglipTest)

} // namespace kindred::test

#include "sigliptest.moc"
