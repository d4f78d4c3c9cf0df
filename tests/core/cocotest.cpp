#include "support/files.h"
#include "support/pictures.h"
#include "support/suite.h"

#include "dataset/lists/coco.h"

namespace kindred::test {

/// Boxes as COCO JSON.
class CocoTest : public QObject {
    Q_OBJECT

    /// The image is 320 x 240 unless `image` says otherwise.
    static QByteArray cocoWith(const QByteArray& annotations,
                               const QByteArray& image = R"("file_name": "a.png")")
    {
        return R"({"images": [{"id": 7, )" + image + R"(}, {"id": "b", "file_name": "sub\\b.png"}],
            "categories": [{"id": 1, "name": "Fox"}, {"id": 2, "name": "hare"}, {"id": 3, "name": "not wanted"}],
            "annotations": [)" +
               annotations + "]}";
    }

    Result<ImageList> read(const QByteArray& json, const QString& category = {}) const
    {
        return readCoco(m_folder.write("boxes.json", json), {m_folder.path("pool")}, category);
    }

    const QByteArray m_fox = R"({"image_id": 7, "category_id": 1, "bbox": [80, 60, 160, 120.0]})";
    const QByteArray m_hare = R"({"image_id": "b", "category_id": 2, "bbox": [-5, 0, 45, 30]})";
    Scratch m_folder;
    ItemId m_a = ItemId::of(m_folder.write("pool/a.png", saved(scene(), ".png")));
    ItemId m_b = ItemId::of(m_folder.write("pool/sub/b.png", saved(scene(), ".png")));
    ItemId m_turned = ItemId::of(m_folder.write("pool/turned.jpg", saved(scene(), ".jpg", 6)));

private Q_SLOTS:
    void aBoxMakesAPickHoweverTheFileWasSaved()
    {
        const QByteArray json = cocoWith(m_fox);
        const QByteArray utf16 =
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(json));
        for (const QByteArray& bytes :
             QByteArrayList{json, "\xEF\xBB\xBF" + QByteArray(json).replace("\n", "\r\n"), utf16,
                            QByteArray(json).replace("160", "\"160\"")}) {
            const auto list = read(bytes);
            VERIFY_OK(list);
            QCOMPARE(list->marks(),
                     (Marks{{m_a, {Label::Positive, Origin::Import, {{0.25, 0.25, 0.75, 0.75}}}}}));
        }
    }

    void boxesOfASmallerCopyKeepTheirPlace()
    {
        QCOMPARE(read(cocoWith(m_fox, R"("file_name": "a.png", "width": 160, "height": 120)"))
                     ->boxes.value(m_a),
                 (QList<Box>{{0.5, 0.5, 1, 1}}));
    }

    void theConceptChoosesAmongCategories()
    {
        const QByteArray both = cocoWith(m_fox + ',' + m_hare);
        VERIFY_FAILS(read(both), "several categories, such as fox, hare");
        VERIFY_HAS(read(cocoWith(m_fox), "hare")->warning, "its only category, \"fox\"");
        QCOMPARE(read(both, "fox")->labels.keys(), Items{m_a});
        QCOMPARE(read(both, " Hare")->boxes.value(m_b), (QList<Box>{{0, 0, 0.125, 0.125}}));
    }

    void marksComeBackFromTheirExport()
    {
        const Marks marks{
            {m_a,
             {Label::Positive, Origin::Import, {{0.25, 0.5, 0.25, 0.5}, {0, 0, 0.5, 0.25, false}}}},
            {m_b, {Label::Vetoed, Origin::Import, {{0.5, 0.5, 1, 1, false}}}},
            {m_turned, {Label::Negative, Origin::Import, {{0, 0.25, 0.5, 1, false}}}}};
        const QByteArray json = cocoOf({{kWantedCategory, marks}}, &ItemId::path).value();
        QCOMPARE(read(json)->marks(), marks);
        // The turned file's pixels are those of the upright picture, which is 240 x 320.
        QCOMPARE(QJsonDocument::fromJson(json)["annotations"][3]["bbox"].toArray(),
                 (QJsonArray{0, 80, 120, 240}));
    }

    void aBadFileIsRefusedWithItsCause()
    {
        VERIFY_FAILS(read("{\"images\": ["), "is not JSON");
        VERIFY_FAILS(read("{\"images\": []}"), "no list of annotations");
        VERIFY_FAILS(read(cocoWith(m_fox).replace(R"("id": "b")", R"("id": 7)")),
                     "two images with the id");
        VERIFY_FAILS(read(cocoWith(m_hare).replace(R"("id": "b")", R"("id": 8)")),
                     "not among its images");
        VERIFY_FAILS(read(cocoWith(m_fox).replace("80, 60, 160, 120.0", "0.2, 0.2, 0.5, 0.5")),
                     "seem to be shares");
        VERIFY_FAILS(read(cocoWith({})), "It has no boxes");
        VERIFY_FAILS(read(cocoWith(m_fox, R"("file_name": "gone.png")")),
                     "matched no file, such as \"gone.png\"");
        VERIFY_FAILS(
            read(cocoWith(m_fox, R"("file_name": "turned.jpg", "width": 320, "height": 240)")),
            "not upright");
        for (const char* bbox :
             {"[1, 2, 3]", "[400, 0, 5, 5]", "[9, 9, -5, 5]", R"(["a", 0, 5, 5])"}) {
            VERIFY_FAILS(read(cocoWith(QByteArray(R"({"image_id": 7, "category_id": 1, "bbox": )") +
                                       bbox + '}')),
                         "is not the x, y, width and height");
        }
    }
};

KINDRED_SUITE(CocoTest)

} // namespace kindred::test

#include "cocotest.moc"
