#include "baselines/baselines.h"
#include "baselines/classifierscores.h"
#include "methods/methodplugin.h"

namespace kindred {

class BaselinesPlugin : public QObject, public MethodPlugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINDRED_METHOD_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(kindred::MethodPlugin)

public:
    std::vector<std::shared_ptr<const Method>> methods() const override
    {
        return {std::make_shared<Knn>(), std::make_shared<DiscriminantAlone>(),
                std::make_shared<ReAct>(), std::make_shared<Ash>(), std::make_shared<Vim>()};
    }
};

} // namespace kindred

#include "plugin.moc"
