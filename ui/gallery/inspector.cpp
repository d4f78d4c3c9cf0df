#include "ui/gallery/inspector.h"

#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/gallery/cellpainter.h"
#include "ui/rounds/trail.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kLargestSide = 1024;
constexpr int kMargin = 6;
constexpr int kMinPicture = 90;

QString describe(const GalleryModel::Item& item, Task task, qsizetype ranked, bool blind,
                 const Thumbnails::Picture* picture)
{
    QStringList facts;
    if (item.label != Label::None) {
        facts << capitalized(labelText(item.label, task)) + u'.';
    }
    const QString problem =
        item.problem.isEmpty() && picture != nullptr ? picture->problem : item.problem;
    if (!problem.isEmpty()) {
        facts << u"Skipped: %1."_s.arg(problem);
    } else if (!item.inPool) {
        facts << u"It lies outside the pool."_s;
    } else if (item.rank >= 0) {
        facts << u"Score %1, rank %2 of %3."_s.arg(scoreText(item.score), countText(item.rank + 1),
                                                   countText(ranked));
    } else if (item.label != Label::Reference) {
        facts << (blind ? u"Its score is hidden here."_s : u"No score yet."_s);
    }
    if (item.pValue > 0) {
        facts << u"At most %1 of sound images are this odd (%2)."_s.arg(percentText(item.pValue),
                                                                        pValueText(item.pValue));
    }
    if (!item.group.isEmpty()) {
        facts << u"Group: %1."_s.arg(item.group);
    }
    if (!item.behind.isEmpty()) {
        facts << u"A key labels this image alone. O shows the %1 behind it."_s.arg(
            countText(item.behind.size()));
    }
    return facts.join(u' ');
}

} // namespace

Inspector::Inspector(Workspace& workspace, const GalleryModel& model, GalleryView& gallery)
    : m_workspace(&workspace), m_model(&model), m_gallery(&gallery),
      m_pictures(kLargestSide, workspace.thumbnails()), m_name(plainLabel()), m_facts(plainLabel()),
      m_trail(new Trail(workspace.runs(), workspace.thumbnails()))
{
    setAccessibleName(u"Inspector"_s);
    setMinimumWidth(180);
    QFont bold = font();
    bold.setBold(true);
    m_name->setObjectName("inspectorName");
    m_name->setFont(bold);
    m_name->setWordWrap(false);
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_facts->setObjectName("inspectorFacts");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(kMargin, kMargin, kMargin, kMargin);
    layout->setSpacing(2);
    layout->addSpacing(kMinPicture);
    layout->addStretch(1);
    layout->addWidget(m_name);
    layout->addWidget(m_facts);
    layout->addWidget(m_trail);

    connect(gallery.selectionModel(), &QItemSelectionModel::currentChanged, this,
            &Inspector::refresh);
    connect(&model, &GalleryModel::modelReset, this, &Inspector::refresh);
    connect(&model, &GalleryModel::dataChanged, this, &Inspector::refresh);
    connect(&m_pictures, &Thumbnails::ready, this, &Inspector::refresh);
}

void Inspector::refresh()
{
    const QModelIndex current = m_gallery->currentIndex();
    const auto item = current.isValid() ? m_model->item(current.row()) : GalleryModel::Item{};
    m_path = item.path;
    m_name->setText(m_name->fontMetrics().elidedText(m_path.section(u'/', -2).simplified(),
                                                     Qt::ElideLeft, width() - 2 * kMargin));
    m_name->setToolTip(plainTip(m_path));
    m_facts->setText(current.isValid()
                         ? describe(item, m_workspace->task(), m_workspace->runs().ranked().size(),
                                    isBlind(m_model->view()), m_pictures.find(m_path))
                         : QString());
    m_nearest = m_workspace->task() == Task::Drift ? item.nearest : QString();
    m_trail->showImage(item.rank < 0 ? QString() : m_path);
    QStringList wanted{m_path, m_nearest};
    wanted.removeAll(QString());
    m_pictures.want(wanted);
    update();
}

void Inspector::paintEvent(QPaintEvent*)
{
    if (m_path.isEmpty()) {
        return;
    }
    QPainter painter(this);
    const auto paint = [&](const QString& path, const QRect& box) {
        // The gallery's thumbnail stands in until the large picture is ready.
        const Thumbnails::Picture* large = m_pictures.find(path);
        paintPicture(painter, box, large == nullptr ? m_gallery->thumbnails().find(path) : large,
                     palette());
    };
    QRect box(kMargin, 2, width() - 2 * kMargin, m_name->y() - kMargin);
    if (!m_nearest.isEmpty()) {
        box.setWidth((box.width() - kMargin) / 2);
        const int line = fontMetrics().height();
        const int side = std::min(box.width(), box.height() - line);
        box = {box.left(), box.center().y() - (side + line) / 2, box.width(), side};
        const QRect second = box.translated(box.width() + kMargin, 0);
        paint(m_nearest, second);
        painter.setPen(mutedColor(palette()));
        painter.drawText(second.translated(0, side), Qt::AlignHCenter, u"nearest reference"_s);
    }
    paint(m_path, box);
}

void Inspector::resizeEvent(QResizeEvent*)
{
    refresh();
}

} // namespace kindred
