#include "ui/shell/devicebutton.h"

#include "base/translation.h"

#include <QMenu>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kDeviceKey = "device"_L1;

QString chosenName()
{
    return QSettings().value(kDeviceKey, u"auto"_s).toString();
}

QString noGpuText()
{
    if (const std::string fault = gpuFault(); !fault.empty()) {
        return tr("The GPU failed Kindred's check, so the CPU does the work. %1")
            .arg(QString::fromStdString(fault));
    }
    return tr("Kindred finds no GPU that it can use, and stays on the CPU. A GPU needs an NVIDIA "
              "card and the CUDA build of Kindred.");
}

} // namespace

DeviceButton::DeviceButton(TaskSession& session, Banner& banner) : m_session(&session)
{
    setObjectName("device");
    setToolTip(tr("Choose the device that does the work."));
    setPopupMode(InstantPopup);
    auto* menu = new QMenu(this);
    setMenu(menu);
    const QList<std::pair<QString, QString>> choices{
        {u"auto"_s, tr("&Automatic")}, {u"cpu"_s, tr("&CPU")}, {u"cuda"_s, tr("&GPU")}};
    for (const auto& choice : choices) {
        const QString name = choice.first;
        QAction* action = menu->addAction(choice.second, this, [this, &banner, name] {
            if (use(name, banner)) {
                QSettings().setValue(kDeviceKey, name);
            }
        });
        action->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, action,
                [action, name] { action->setChecked(name == chosenName()); });
    }
    // The GPU that was chosen may have gone since.
    if (!use(chosenName(), banner)) {
        QSettings().remove(kDeviceKey);
    }
}

bool DeviceButton::use(const QString& name, Banner& banner)
{
    const auto device = chooseDevice(name.toStdString());
    banner.withdraw(std::exchange(m_complaint, {}));
    if (!device || (name == "auto"_L1 && !gpuFault().empty())) {
        banner.add(m_complaint = noGpuText());
    }
    const bool chosen = device && banner.check(m_session->setDevice(*device));
    setText(tr("Device: %1")
                .arg(QString::fromStdString(describeDevice(m_session->settings().encoder.device))));
    return chosen;
}

} // namespace kindred
