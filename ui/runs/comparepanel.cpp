#include "ui/runs/comparepanel.h"

#include "base/errors.h"
#include "base/words.h"
#include "results/runcompare.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableWidget>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

GalleryModel::List listOf(const QList<Flip>& flips, bool reversed)
{
    GalleryModel::List list{View::Compare};
    for (const auto& [path, before, after] : flips) {
        list.paths << path;
        list.tags.insert(path, QString::asprintf("%.2f → %.2f", reversed ? after : before,
                                                 reversed ? before : after));
    }
    return list;
}

} // namespace

ComparePanel::ComparePanel(Runs& runs, Banner& banner)
    : m_runs(&runs), m_choices{new QComboBox, new QComboBox}, m_table(new QTableWidget(0, 2)),
      m_direction(new QComboBox)
{
    m_choices[0]->setAccessibleName(u"First run"_s);
    m_choices[1]->setAccessibleName(u"Second run"_s);
    m_direction->setObjectName("flips");
    m_direction->setAccessibleName(u"Which flipped images to show"_s);
    m_direction->addItems({{}, {}});
    m_table->setObjectName("comparison");
    m_table->setAccessibleName(u"The two runs"_s);
    m_table->setEditTriggers(QTableWidget::NoEditTriggers);
    m_table->setTabKeyNavigation(false);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setVerticalScrollMode(QTableWidget::ScrollPerPixel);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* top = new QHBoxLayout;
    for (QComboBox* choice : m_choices) {
        top->addWidget(choice);
        connect(choice, &QComboBox::activated, this, [this, &banner] { banner.check(compare()); });
    }
    top->addWidget(m_direction, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(m_table, 1);
    connect(m_direction, &QComboBox::activated, this,
            [this](int index) { Q_EMIT flipsChosen(m_flips.at(index)); });
}

Result<> ComparePanel::start()
{
    TRY(m_runs->keep());
    const QList<Run>& history = m_runs->history();
    if (history.size() < 2) {
        return failure("There is no other run to compare with yet. This one is kept: label more or "
                       "change an option, then compare.");
    }
    for (QComboBox* choice : m_choices) {
        choice->clear();
        for (const Run& run : history) {
            choice->addItem(u"Run %1"_s.arg(run.id), run.id);
        }
    }
    const int shown = m_runs->shown() == nullptr ? 0 : m_choices[1]->findData(m_runs->shown()->id);
    m_choices[0]->setCurrentIndex(std::max(1, shown));
    return compare();
}

Result<> ComparePanel::compare()
{
    const auto first = m_runs->load(m_choices[0]->currentData().toLongLong());
    const auto second = m_runs->load(m_choices[1]->currentData().toLongLong());
    if (!first || !second) {
        return passOn(first ? second : first);
    }
    showSheets(*first, *second);
    m_flips = {listOf(gainedOver(*second, *first), false),
               listOf(gainedOver(*first, *second), true)};
    m_direction->setItemText(0, countText(m_flips[0].paths.size()) + u" gained"_s);
    m_direction->setItemText(1, countText(m_flips[1].paths.size()) + u" lost"_s);
    m_direction->setCurrentIndex(m_flips[0].paths.isEmpty() ? 1 : 0);
    Q_EMIT flipsChosen(m_flips.at(m_direction->currentIndex()));
    return {};
}

void ComparePanel::showSheets(const Run& first, const Run& second)
{
    const std::array sheets{sheetOf(first), sheetOf(second)};
    m_table->setRowCount(static_cast<int>(sheets[0].size()));
    m_table->setHorizontalHeaderLabels({m_choices[0]->currentText(), m_choices[1]->currentText()});
    for (int row = 0; row < m_table->rowCount(); ++row) {
        QFont weight = font();
        weight.setBold(sheets[0][row] != sheets[1][row]);
        m_table->setVerticalHeaderItem(row, new QTableWidgetItem(sheets[0][row].first));
        for (int column = 0; column < 2; ++column) {
            auto* cell = new QTableWidgetItem(sheets.at(column)[row].second);
            cell->setFont(weight);
            m_table->setItem(row, column, cell);
        }
    }
}

} // namespace kindred
