#include "ui/gallery/filterbar.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QRandomGenerator>
#include <QSettings>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

namespace {

constexpr auto kFoldKey = "gallery/fold"_L1;

} // namespace

FilterBar::FilterBar(TaskSession& session, const GalleryModel& model)
    : m_session(&session), m_model(&model),
      m_name(addField("nameFilter", tr("Name"),
                      tr("Part of a file's name, or a pattern with * and ?"))),
      m_label(new QComboBox),
      m_score(addField("scoreFilter", tr("Score"), tr("0.2 to 0.8, > 0.5 or < 0.1"))),
      m_date(addField("dateFilter", tr("Date"),
                      tr("2024, 2024-05-31 or 2023 to 2024-05: when taken, or else when the file "
                         "was changed"))),
      m_order(new QComboBox), m_fold(new QCheckBox(tr("Stack groups"))), m_count(lineLabel()),
      m_clear(new QToolButton), m_opener(new QToolButton), m_controls(new QWidget)
{
    m_label->setObjectName("labelFilter");
    m_label->setAccessibleName(tr("Filter by label"));
    m_fold->setObjectName("fold");
    m_fold->setToolTip(plainTip(tr(
        "Put the images of a group in one cell, as a stack. A key labels only the image on top.")));
    m_fold->setChecked(QSettings().value(kFoldKey, true).toBool());
    m_count->setObjectName("shownCount");
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_clear->setObjectName("clearFilter");
    m_clear->setText(tr("Show all"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_name, m_label, m_score, m_date}) {
        layout->addWidget(widget);
    }
    layout->addStretch();
    makeControls();
    hide();
    setFocusProxy(m_name);

    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(250));
    m_pause.callOnTimeout(this, &FilterBar::apply);
    const auto applyAndLeave = [this] {
        apply();
        Q_EMIT left();
    };
    connect(m_label, &QComboBox::activated, this, applyAndLeave);
    connect(m_order, &QComboBox::activated, this, applyAndLeave);
    connect(m_fold, &QCheckBox::toggled, this, applyAndLeave);
    connect(m_fold, &QCheckBox::toggled, this,
            [](bool fold) { QSettings().setValue(kFoldKey, fold); });
    connect(m_clear, &QToolButton::clicked, this, &FilterBar::clear);
    connect(&model, &GalleryModel::refilled, this, &FilterBar::recount);
    connect(&session, &TaskSession::taskChanged, this, &FilterBar::nameLabels);
    connect(&session, &TaskSession::opened, this, [this] {
        m_order->setCurrentIndex(0);
        m_opener->setChecked(false);
        clear();
    });
}

void FilterBar::makeControls()
{
    m_opener->setObjectName("filters");
    m_opener->setText(tr("Filter"));
    m_opener->setIcon(lineIcon(u"filter"_s));
    m_opener->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_opener->setCheckable(true);
    connect(m_opener, &QToolButton::toggled, this, &QWidget::setVisible);
    connect(m_opener, &QToolButton::clicked, this,
            [this](bool opened) { opened ? setFocus() : clearFields(); });
    m_order->setObjectName("order");
    m_order->setAccessibleName(tr("Order"));
    m_order->setToolTip(plainTip(tr("The order of the images. Picks made in a random order give "
                                    "the best estimate of how many are wanted.")));
    m_order->addItems({tr("Usual order"), tr("By name"), tr("By time"), tr("Highest score"),
                       tr("Lowest score"), tr("Random")});
    auto* layout = new QHBoxLayout(m_controls);
    layout->setContentsMargins(0, 1, 8, 2);
    layout->setSpacing(8);
    layout->addWidget(m_count, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_clear, m_opener, m_order, m_fold}) {
        layout->addWidget(widget);
    }
    m_count->setForegroundRole(QPalette::PlaceholderText);
}

void FilterBar::open()
{
    m_opener->setChecked(true);
    setFocus();
}

void FilterBar::setAvailable(bool available)
{
    m_controls->setVisible(available);
    setVisible(available && m_opener->isChecked());
}

QLineEdit* FilterBar::addField(const char* name, const QString& title, const QString& help)
{
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(title);
    field->setAccessibleName(tr("Filter by ") + title.toLower());
    field->setToolTip(plainTip(help));
    field->setMaximumWidth(fontMetrics().horizontalAdvance(tr("2023 to 2024-05")));
    connect(field, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    connect(field, &QLineEdit::editingFinished, this, &FilterBar::apply);
    return field;
}

void FilterBar::nameLabels()
{
    const Task task = m_session->task();
    m_label->clear();
    m_label->addItem(tr("Any label"));
    const QList<std::pair<Label, QString>> names{
        {Label::None, tr("Unlabeled")},
        {Label::Positive, task == Task::Find ? tr("Picked") : tr("Shifted")},
        {Label::Negative, task == Task::Find ? tr("Not this") : tr("Not shifted")},
        {Label::Vetoed, tr("Left out")}};
    for (const auto& [label, name] : names) {
        m_label->addItem(name, int{std::to_underlying(label)});
    }
    apply();
}

void FilterBar::setFolder(const QString& folder)
{
    m_folder = folder;
    apply();
}

void FilterBar::setChosen(const Items& items, const QString& name)
{
    m_chosen = std::make_shared<QSet<ItemId>>(items.begin(), items.end());
    m_chosenName = name;
    apply();
}

void FilterBar::clear()
{
    m_chosen.reset();
    m_folder.clear();
    clearFields();
    Q_EMIT cleared();
}

void FilterBar::clearFields()
{
    for (QLineEdit* field : {m_name, m_score, m_date}) {
        field->clear();
    }
    m_label->setCurrentIndex(0);
    apply();
    Q_EMIT left();
}

void FilterBar::toggleRandom()
{
    m_order->setCurrentIndex(std::to_underlying(
        m_model->choice().order == Order::Random ? Order::Usual : Order::Random));
    apply();
}

void FilterBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape) {
        clear();
        m_opener->setChecked(false);
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ||
               event->key() == Qt::Key_Down) {
        Q_EMIT left();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void FilterBar::apply()
{
    m_pause.stop();
    const auto scores = parseScores(m_score->text());
    const auto dates = parseDates(m_date->text());
    const auto sound = scores.and_then([&](const auto&) { return dates; });
    m_mistake = sound ? QString() : messageOf(sound.error());

    GalleryModel::Choice choice{.filter = {.folder = m_folder,
                                           .name = m_name->text().trimmed(),
                                           .score = scores.value_or(std::nullopt),
                                           .date = dates.value_or(std::nullopt),
                                           .chosen = m_chosen},
                                .order = static_cast<Order>(m_order->currentIndex()),
                                .fold = m_fold->isChecked()};
    if (m_label->currentIndex() > 0) {
        choice.filter.label = static_cast<Label>(m_label->currentData().toInt());
    }
    if (choice.order == Order::Random) {
        const quint32 seed = m_model->choice().shuffle;
        choice.shuffle = seed == 0 ? QRandomGenerator::global()->generate() | 1U : seed;
    }
    if (choice != m_model->choice()) {
        Q_EMIT chosen(choice);
    }
    recount();
}

void FilterBar::recount()
{
    const qsizetype images = m_model->cells().imageCount();
    const qsizetype hidden = m_model->hidden();
    QString text = hidden > 0 ? tr("%1 of %2").arg(countText(images), countText(images + hidden))
                              : countText(images, tr("image"));
    if (images > m_model->rowCount()) {
        text += tr(" in ") + countText(m_model->rowCount(), tr("cell"));
    }
    if (!m_folder.isEmpty()) {
        text += tr(", from “%1”").arg(fileNameOf(m_folder));
    }
    if (m_chosen) {
        text += tr(", from “%1”").arg(m_chosenName);
    }
    m_count->setText(m_mistake.isEmpty() ? text : m_mistake);
    m_clear->setVisible(m_model->choice().filter != Filter());
    m_order->setVisible(takesOrder(m_model->view(), m_session->task()));
    m_fold->setVisible(m_session->task() == Task::Find);
}

} // namespace kindred
