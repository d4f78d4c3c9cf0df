#include "ui/sources/preparationdialog.h"

#include "base/errors.h"
#include "dataset/decoding/decoder.h"
#include "pipeline/preview.h"
#include "ui/charts/look.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPainterPath>
#include <QPushButton>
#include <QRandomGenerator>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr QSize kWholeBox(420, 300);
constexpr QSize kSeenBox(300, 300);

struct Pictures {
    QImage whole;
    QImage seen;
};

QLabel* pictureLabel(const char* name, QSize size)
{
    QLabel* label = plainLabel();
    label->setObjectName(name);
    label->setFixedSize(size);
    label->setAlignment(Qt::AlignCenter);
    label->setFrameShape(QFrame::StyledPanel);
    return label;
}

QPixmap fitted(const QImage& image, const QLabel& label)
{
    const qreal ratio = label.devicePixelRatioF();
    QPixmap pixmap = QPixmap::fromImage(image.scaled(
        label.contentsRect().size() * ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation));
    pixmap.setDevicePixelRatio(ratio);
    return pixmap;
}

/// Shades what is cut off.
QPixmap marked(QPixmap pixmap, const Crop& crop)
{
    const QRectF all({}, pixmap.deviceIndependentSize());
    const QRectF kept = all.adjusted(crop.left * all.width(), crop.top * all.height(),
                                     -crop.right * all.width(), -crop.bottom * all.height());
    QPainterPath margins;
    margins.addRect(all);
    margins.addRect(kept);
    QPainter painter(&pixmap);
    painter.fillPath(margins, QColor(0, 0, 0, 110));
    painter.fillPath(margins, QBrush(QColor(255, 255, 255, 150), Qt::BDiagPattern));
    if (crop != Crop()) {
        painter.setPen(Qt::white);
        painter.drawRect(kept);
    }
    painter.end();
    return pixmap;
}

} // namespace

PreparationDialog::PreparationDialog(TaskSession& session, QWidget* parent)
    : QDialog(parent), m_session(&session),
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates), m_name(lineLabel()),
      m_whole(pictureLabel("wholeImage", kWholeBox)), m_seen(pictureLabel("seenImage", kSeenBox)),
      m_range(new QLineEdit), m_bands(new QLineEdit), m_remark(plainLabel())
{
    setWindowTitle(tr("Crop, value range and bands"));
    m_remark->setObjectName("preparationRemark");
    m_remark->setAlignment(Qt::AlignTop);
    m_remark->setMinimumHeight(2 * fontMetrics().lineSpacing());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* another = buttons->addButton(tr("&Another image"), QDialogButtonBox::ResetRole);
    another->setAutoDefault(false);
    auto* layout = new QGridLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addWidget(m_name, 0, 0);
    layout->addWidget(plainLabel(tr("What the model sees")), 0, 1);
    layout->addWidget(m_whole, 1, 0);
    layout->addWidget(m_seen, 1, 1);
    layout->addLayout(makeForm(), 2, 0, 1, 2);
    layout->addWidget(m_remark, 3, 0, 1, 2);
    layout->addWidget(buttons, 4, 0, 1, 2);
    connect(buttons, &QDialogButtonBox::accepted, this, &PreparationDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(another, &QPushButton::clicked, this, &PreparationDialog::showAnother);
}

QLayout* PreparationDialog::makeForm()
{
    auto* row = new QHBoxLayout;
    const auto addField = [row](const QString& title, QWidget* field) {
        auto* label = new QLabel(title);
        label->setBuddy(field);
        row->addWidget(label);
        row->addWidget(field);
        row->addSpacing(6);
    };
    const QStringList titles{tr("&Top"), tr("&Bottom"), tr("&Left"), tr("&Right")};
    for (qsizetype i = 0; i < titles.size(); ++i) {
        QDoubleSpinBox* edge = m_edges.at(i) = new QDoubleSpinBox;
        edge->setObjectName(u"crop"_s + titles[i].sliced(1));
        edge->setRange(0, 100 * Crop::kMaxCut);
        edge->setDecimals(1);
        edge->setSuffix(u"%"_s);
        addField(titles[i], edge);
        connect(edge, &QDoubleSpinBox::valueChanged, this, &PreparationDialog::refresh);
    }
    m_range->setObjectName("range");
    m_range->setToolTip(plainTip(
        tr("The values that are black and white in files of more than 8 bits, such as 0:4095 or "
           "-25:0. One range serves all, so that a change of exposure still shows.")));
    m_bands->setObjectName("bands");
    m_bands->setToolTip(plainTip(tr("The bands to show as red, green and blue, counted from 1, "
                                    "such as 4,3,2. One band is shown in grey.")));
    m_bands->setMaximumWidth(fontMetrics().horizontalAdvance(u"000,000,000"_s));
    for (const auto& [title, field] :
         {std::pair{tr("&Values"), m_range}, {tr("Ba&nds"), m_bands}}) {
        field->setPlaceholderText(u"auto"_s);
        addField(title, field);
        connect(field, &QLineEdit::textChanged, this, &PreparationDialog::refresh);
    }
    // Other bands have other values, so a range that nobody typed is chosen again.
    connect(m_bands, &QLineEdit::textEdited, this, [this] {
        if (!m_range->isModified()) {
            m_range->clear();
        }
    });
    return row;
}

void PreparationDialog::edit(const QString& image)
{
    const auto [crop, rendering] = m_session->settings().encoder.preparation;
    m_image = image.isEmpty() ? m_session->project().pool().images().value(0).path() : image;
    const std::array shares{crop.top, crop.bottom, crop.left, crop.right};
    for (std::size_t i = 0; i < shares.size(); ++i) {
        m_edges.at(i)->setValue(100 * shares.at(i));
    }
    m_range->setText(rendering.range ? rendering.range->text() : QString());
    m_bands->setText(bandsText(rendering.bands));
    m_edges[1]->setFocus();
    m_edges[1]->selectAll();
    refresh();
    exec();
}

Result<Preparation> PreparationDialog::typed() const
{
    const auto share = [this](int edge) { return m_edges.at(edge)->value() / 100; };
    const auto crop = Crop{share(0), share(1), share(2), share(3)}.checked();
    auto range = ValueRange::parse(m_range->text());
    if (!crop || !range) {
        return crop ? passOn(range) : passOn(crop);
    }
    if (const auto& kept = m_session->settings().encoder.preparation.rendering.range;
        kept && kept->text() == m_range->text()) {
        range = kept;
    }
    return parseBands(m_bands->text()).transform([&](const QList<int>& bands) {
        return Preparation{*crop, {*range, bands}};
    });
}

void PreparationDialog::showAnother()
{
    if (const Items& images = m_session->project().pool().images(); !images.isEmpty()) {
        m_image = images[QRandomGenerator::global()->bounded(images.size())].path();
        refresh();
    }
}

void PreparationDialog::refresh()
{
    const auto preparation = typed();
    m_remark->setText(
        preparation
            ? tr("Cut off what the model should not learn from, such as a camera’s time banner. "
                 "This holds for the whole project, whose images are then embedded again.")
            : messageOf(preparation.error()));
    m_name->setText(shortPath(m_image).simplified());
    if (!preparation || m_image.isEmpty()) {
        return;
    }
    EncoderChoice encoder = m_session->settings().encoder;
    encoder.preparation = *preparation;
    m_job.start<Pictures>(
        [path = m_image, encoder](const Job& job) mutable -> Result<Pictures> {
            Rendering& rendering = encoder.preparation.rendering;
            TRY_ASSIGN(const RangeSurvey survey,
                       surveyRange(FileSample(Items{ItemId::of(path)}), rendering, job));
            rendering.range = survey.range;
            TRY_ASSIGN(const QImage seen, seenByModel(path, encoder));
            TRY_ASSIGN(const Decoded whole, decodeFile(path, 2 * kWholeBox.width(), rendering));
            return Pictures{toQImage(whole), seen};
        },
        [this, crop = preparation->crop](const Result<Pictures>& pictures) {
            if (pictures) {
                m_whole->setPixmap(marked(fitted(pictures->whole, *m_whole), crop));
                m_seen->setPixmap(fitted(pictures->seen, *m_seen));
            } else {
                m_whole->setText(messageOf(pictures.error()));
                m_seen->clear();
            }
        });
}

void PreparationDialog::accept()
{
    const Result<> kept = typed().and_then(
        [this](const Preparation& preparation) { return m_session->setPreparation(preparation); });
    kept ? QDialog::accept() : m_remark->setText(messageOf(kept.error()));
}

} // namespace kindred
